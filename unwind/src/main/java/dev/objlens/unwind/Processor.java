package dev.objlens.unwind;

import dev.objlens.common.object.Architecture;
import org.jspecify.annotations.Nullable;

/** A processor whose stacks can be walked, with the DWARF numbers of the registers that matter for that. */
public enum Processor {
    X86_64(8, 7, 6, -1, 16),
    X86(4, 4, 5, -1, 8),
    AARCH64(8, 31, 29, 30, 32),
    RISCV64(8, 2, 8, 1, -1);

    final int wordSize;
    final int stackPointer;
    final int framePointer;
    final int linkRegister;

    /** Expressions can read the program counter under this number; -1 if it has none. */
    final int programCounter;

    Processor(int wordSize, int stackPointer, int framePointer, int linkRegister, int programCounter) {
        this.wordSize = wordSize;
        this.stackPointer = stackPointer;
        this.framePointer = framePointer;
        this.linkRegister = linkRegister;
        this.programCounter = programCounter;
    }

    /**
     * Returns the processor that runs a file's code, or null if its stacks cannot be walked.
     *
     * @param addressSize in bytes
     */
    public static @Nullable Processor of(Architecture architecture, int addressSize) {
        Processor processor = switch (architecture) {
            case X86_64 -> X86_64;
            case X86 -> X86;
            case AARCH64 -> AARCH64;
            case RISCV -> RISCV64;
            default -> null;
        };
        return processor != null && processor.wordSize == addressSize ? processor : null;
    }

    /** Returns the size of an address in bytes. */
    public int wordSize() {
        return wordSize;
    }

    /** Returns the DWARF number of the stack pointer. */
    public int stackPointer() {
        return stackPointer;
    }

    /** Returns the DWARF number of the frame pointer. */
    public int framePointer() {
        return framePointer;
    }

    /** Returns the DWARF number of the register that a call puts its return address in, or -1 if a call pushes it. */
    public int linkRegister() {
        return linkRegister;
    }

    /** Returns the DWARF number under which call frame information usually has the return address. */
    public int returnAddressColumn() {
        return linkRegister < 0 ? programCounter : linkRegister;
    }

    /** Cuts the result of address arithmetic to a word. */
    long toWord(long value) {
        return wordSize == Long.BYTES ? value : value & 0xffff_ffffL;
    }
}

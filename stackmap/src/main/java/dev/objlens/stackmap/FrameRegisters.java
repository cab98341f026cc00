package dev.objlens.stackmap;

import dev.objlens.unwind.PointerSignatures;
import dev.objlens.unwind.Processor;
import dev.objlens.unwind.cfi.CfaRow;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.function.LongUnaryOperator;

/**
 * The registers of one frame during a walk. A collector must update registers, not only read them, so this tracks where
 * each one is saved instead of its value.
 */
final class FrameRegisters {
    /** Covers the integer registers of all supported processors. */
    private static final int COUNT = 32;

    private final Processor processor;
    private final LongUnaryOperator memory;
    /** By DWARF number; 0 if it is not known. */
    private final long[] savedAt = new long[COUNT];

    private long returnAddress;
    private long stackPointer;

    FrameRegisters(Processor processor, LongUnaryOperator memory, SuspendedCall call) {
        this.processor = processor;
        this.memory = memory;
        this.returnAddress = call.returnAddress();
        this.stackPointer = call.stackPointer();
        call.savedRegisters().forEach((register, address) -> {
            if (register < COUNT) {
                savedAt[register] = address;
            }
        });
    }

    long returnAddress() {
        return returnAddress;
    }

    long stackPointer() {
        return stackPointer;
    }

    long read(long address) {
        return memory.applyAsLong(address);
    }

    long valueOf(int register) {
        return register == processor.stackPointer() ? stackPointer : read(savedAt(register));
    }

    long savedAt(int register) {
        if (register < 0 || register >= COUNT || savedAt[register] == 0) {
            throw failure(
                    "it needs DWARF register " + register + ", which no callee saved and SuspendedCall does not list");
        }
        return savedAt[register];
    }

    /** Returns the canonical frame address (CFA): the caller's stack pointer. */
    long frameAddress(CfaRow row) {
        if (row.cfa().expression() != null) {
            throw failure("its call frame information uses a DWARF expression, which is not supported");
        }
        long address = valueOf(row.cfa().register()) + row.cfa().offset();
        if (Long.compareUnsigned(address, stackPointer) <= 0) {
            throw failure("its caller's frame does not lie above it; the stack or the saved registers are wrong");
        }
        return address;
    }

    /** Moves on to the caller's frame. */
    void unwind(CfaRow row, long frameAddress) {
        int column = processor.returnAddressColumn();
        savedAt[column] = 0;
        for (RegisterRule rule : row.registers()) {
            if (rule.register() < COUNT && rule.kind() != RegisterRule.Kind.SAME_VALUE) {
                savedAt[rule.register()] = rule.kind() == RegisterRule.Kind.OFFSET ? frameAddress + rule.operand() : 0;
            }
        }
        if (savedAt[column] == 0) {
            throw failure("it has no caller, but the end of the stack has not been reached");
        }
        long next = read(savedAt[column]);
        returnAddress = row.isReturnAddressSigned() ? PointerSignatures.strip(next) : next;
        stackPointer = frameAddress;
    }

    FrameWalkException failure(String cause) {
        return new FrameWalkException(returnAddress, cause);
    }
}

package dev.objlens.backtrace.core;

import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.core.CoreFile;
import dev.objlens.common.core.CoreFile.DumpedThread;
import dev.objlens.common.core.CoreMemory;
import dev.objlens.common.elf.ElfSegment;
import dev.objlens.unwind.Memory;
import dev.objlens.unwind.MemoryRange;
import dev.objlens.unwind.Processor;
import dev.objlens.unwind.Registers;
import dev.objlens.unwind.Unwinder;
import dev.objlens.unwind.UnwoundStack;
import dev.objlens.unwind.WalkEnd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unwinds a dump's threads, and keeps equal stacks once. */
final class ThreadStacks implements Memory {
    /** The most frames of one thread. An 8 MiB stack has room for half a million. */
    static final int DEPTH_LIMIT = 1 << 22;

    private static final int BYTES_PER_FRAME = 16;

    /** The system maps 64 KiB around each stack that is read. After this many threads, those pages are given back. */
    private static final int THREADS_PER_RELEASE = 128;

    /** A buffer's index is an int, so a larger range is read through windows, which start at multiples of this. */
    private static final long WINDOW_STEP = 1 << 29;

    // For each word of an elf_gregset_t, its DWARF register number, or one of these two.
    private static final int PC = -2;
    private static final int NONE = -1;
    private static final int[] X86_64 = {15, 14, 13, 12, 6, 3, 11, 10, 9, 8, 0, 2, 1, 4, 5, NONE, PC, NONE, NONE, 7};
    private static final int[] X86 = {3, 1, 2, 6, 7, 5, 0, NONE, NONE, NONE, NONE, NONE, PC, NONE, NONE, 4};

    /** One stack, innermost frame first, and the threads that have it. */
    static final class Walk {
        final long[] addresses;

        final AddressKind[] kinds;

        final WalkEnd end;
        final boolean crashed;
        final List<Integer> threads = new ArrayList<>();

        Walk(UnwoundStack stack, boolean crashed) {
            this.addresses = new long[stack.depth()];
            this.kinds = new AddressKind[stack.depth()];
            this.end = stack.end();
            this.crashed = crashed;
            for (int i = 0; i < addresses.length; i++) {
                addresses[i] = stack.address(i);
                kinds[i] = stack.isReturnAddress(i)
                        ? AddressKind.RETURN
                        : stack.isSignalTrampoline(i) ? AddressKind.SIGNAL_RETURN : AddressKind.EXACT;
            }
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Walk walk
                    && end == walk.end
                    && crashed == walk.crashed
                    && Arrays.equals(kinds, walk.kinds)
                    && Arrays.equals(addresses, walk.addresses);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(addresses);
        }
    }

    private final Bytes dump;
    private final CoreMemory memory;
    private final Processor processor;
    private final DumpedCode code;
    private final Unwinder unwinder;
    private final int[] registerNumbers;
    private final MemoryAccount account;
    private final Map<Walk, Walk> distinct = new LinkedHashMap<>();

    /** Each real frame has a return address of its own in the dump. Crafted threads could all share one deep stack. */
    private long framesLeft;

    private int walked;
    private @Nullable MemoryRange lastRange;

    ThreadStacks(CoreFile core, Processor processor, DumpedCode code) {
        this.dump = core.file().bytes();
        this.memory = core.memory();
        this.processor = processor;
        this.code = code;
        this.unwinder = new Unwinder(processor).setFollowsWildCalls(true);
        this.registerNumbers = registerNumbers(processor);
        this.account = dump.lifetime().resources().account(dump.name());
        this.framesLeft = dump.size() / processor.wordSize();
    }

    void add(DumpedThread thread, boolean crashed) {
        unwinder.setDepthLimit(Math.clamp(framesLeft, 1, DEPTH_LIMIT));
        UnwoundStack stack = unwinder.walk(registersOf(thread), this, code);
        framesLeft -= stack.depth();
        Walk walk = new Walk(stack, crashed);
        Walk known = distinct.putIfAbsent(walk, walk);
        if (known == null) {
            account.take((long) BYTES_PER_FRAME * stack.depth(), "stacks");
        }
        (known != null ? known : walk).threads.add(thread.id());
        if (++walked % THREADS_PER_RELEASE == 0) {
            dump.release(0, dump.size());
        }
    }

    /** Returns the stacks in the order of their first threads. */
    List<Walk> distinct() {
        return List.copyOf(distinct.keySet());
    }

    @Override
    public @Nullable MemoryRange rangeAt(long address) {
        MemoryRange last = lastRange;
        if (last != null && Long.compareUnsigned(address - last.address(), Math.min(last.size(), WINDOW_STEP)) < 0) {
            return last;
        }
        ElfSegment segment = memory.segmentAt(address);
        long start = segment == null ? address : address - (address - segment.address()) % WINDOW_STEP;
        Bytes held = memory.from(start);
        if (held == null || Long.compareUnsigned(address - start, held.size()) >= 0) {
            return null;
        }
        int size = (int) Math.min(held.size(), 2 * WINDOW_STEP);
        lastRange = new MemoryRange(start, held.buffer(0, size).order(held.order()));
        return lastRange;
    }

    private Registers registersOf(DumpedThread thread) {
        Registers registers = new Registers();
        ByteReader in = thread.registers().reader(0);
        for (int i = 0; i < registerNumbers.length && in.remaining() >= processor.wordSize(); i++) {
            long value = in.unsigned(processor.wordSize());
            if (registerNumbers[i] == PC) {
                registers.setProgramCounter(value);
            } else if (registerNumbers[i] != NONE) {
                registers.set(registerNumbers[i], value);
            }
        }
        return registers;
    }

    private static int[] registerNumbers(Processor processor) {
        if (processor == Processor.X86_64 || processor == Processor.X86) {
            return processor == Processor.X86 ? X86 : X86_64;
        }
        // AArch64 has x0 to x30, sp and pc. RISC-V has pc in the place of x0, and then x1 to x31.
        int[] numbers = new int[processor == Processor.AARCH64 ? 33 : 32];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = i;
        }
        numbers[processor == Processor.AARCH64 ? 32 : 0] = PC;
        return numbers;
    }
}

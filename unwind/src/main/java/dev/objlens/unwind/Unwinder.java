package dev.objlens.unwind;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Walks the stacks of one kind of processor. It remembers the rules of recent addresses, so keep it for many walks, of
 * any number of processes. It is for one thread at a time.
 */
public final class Unwinder {
    private static final int DEFAULT_DEPTH_LIMIT = 8192;

    private final Processor processor;
    private final RuleCache cache;
    private final GeneralWalk general;
    private final UnwoundStack stack = new UnwoundStack();
    private int depthLimit = DEFAULT_DEPTH_LIMIT;

    /** Starts with nothing remembered. The processor is that of the stacks, whatever this machine has. */
    public Unwinder(Processor processor) {
        this.processor = processor;
        this.cache = new RuleCache(processor);
        this.general = new GeneralWalk(processor, cache);
    }

    /** Sets the most frames that a walk reports, which is 8,192 by default. */
    public Unwinder setDepthLimit(int frames) {
        if (frames < 1) {
            throw new IllegalArgumentException("a stack has at least one frame");
        }
        depthLimit = frames;
        return this;
    }

    /**
     * Says whether a thread that stopped outside all code is taken to have just called a bad pointer, so that the walk
     * goes on to that caller. This suits a crash. By default the walk ends, since in a recording the usual cause is a
     * mapping that was not recorded.
     */
    public Unwinder setFollowsWildCalls(boolean follows) {
        general.followsWildCalls = follows;
        return this;
    }

    /** Walks one stack. The result is valid until the next walk. */
    public UnwoundStack walk(Registers registers, Memory memory, CodeMap code) {
        stack.trampolines.clear();
        WalkEnd end = walkSimpleRules(registers, memory, code);
        stack.end = end != null ? end : general.walk(registers, memory, code, depthLimit, stack);
        return stack;
    }

    /** Returns {@link CodeMap#ruleAt}, from this unwinder's memory if it is there. */
    public UnwindRule ruleAt(long address, CodeMap code) {
        return cache.ruleAt(address, code, code.version());
    }

    /**
     * Follows only the stack pointer and the frame pointer, through the simple rules of {@link RuleCache}. At anything
     * else it returns null, and {@link GeneralWalk} starts again from the top. This is the hot loop of a profile, so it
     * is one method that keeps its state in local variables.
     */
    private @Nullable WalkEnd walkSimpleRules(Registers registers, Memory memory, CodeMap code) {
        long version = code.version();
        long sp = registers.get(processor.stackPointer);
        MemoryRange range = memory.rangeAt(sp);
        if (version == CodeMap.UNVERSIONED
                || range == null
                || processor.wordSize != Long.BYTES
                || !registers.has(processor.stackPointer)
                || !registers.has(processor.framePointer)) {
            return null;
        }
        ByteBuffer bytes = range.bytes();
        long lastWord = range.address() + range.size() - Long.BYTES;
        long toIndex = range.offset() - range.address();
        boolean isSigned = processor == Processor.AARCH64;
        long[] entries = cache.entries;
        long fp = registers.get(processor.framePointer);
        long pc = registers.programCounter();
        long lookup = pc;
        stack.depth = 0;
        for (boolean isInnermost = true; ; isInnermost = false) {
            int slot = RuleCache.slot(lookup, version);
            if (entries[slot + RuleCache.ADDRESS] != lookup || entries[slot + RuleCache.VERSION] != version) {
                cache.fill(slot, lookup, code, version);
            }
            long cfaRule = entries[slot + RuleCache.CFA];
            int form = (int) cfaRule;
            if (form == RuleCache.OTHER || stack.depth == depthLimit) {
                return null;
            }
            stack.push(pc, isInnermost);
            if (form == RuleCache.OUTERMOST) {
                return WalkEnd.COMPLETE;
            }
            long cfa = (form == RuleCache.FROM_STACK_POINTER ? sp : fp) + (cfaRule >> 32);
            long saved = entries[slot + RuleCache.SAVED];
            long returnSlot = cfa + (saved >> 32);
            // Signed comparisons do, since no stack straddles the middle of the address space.
            if (returnSlot == cfa) {
                if (!isInnermost || cfa < sp || !registers.has(processor.linkRegister)) {
                    return null;
                }
                pc = registers.get(processor.linkRegister);
            } else if (returnSlot < sp || cfa <= sp) {
                return null;
            } else if (returnSlot > lastWord) {
                return memory.rangeAt(returnSlot) == null ? WalkEnd.MEMORY_MISSING : null;
            } else {
                pc = bytes.getLong((int) (returnSlot + toIndex));
            }
            if ((int) saved != 0) {
                long fpSlot = cfa + (int) saved;
                if (fpSlot >= sp && fpSlot <= lastWord) {
                    fp = bytes.getLong((int) (fpSlot + toIndex));
                } else if (fpSlot >= sp || memory.rangeAt(fpSlot) != null) {
                    return null;
                }
                // Otherwise an epilogue has popped it already; see GeneralWalk.loadSaved.
            }
            if (pc == 0) {
                return WalkEnd.COMPLETE;
            }
            pc = isSigned ? PointerSignatures.strip(pc) : pc;
            lookup = pc - 1;
            sp = cfa;
        }
    }
}

package dev.objlens.unwind;

import org.jspecify.annotations.Nullable;

/** What a Go program's own table, {@code .gopclntab}, says about frames. Stripping leaves that table in place. */
@FunctionalInterface
public interface GoFrameTable {
    /**
     * The frame at one instruction.
     *
     * @param flags the function's {@code FuncFlag} bits
     * @param size its {@code pcsp} value: how far the function has moved the stack pointer since it was entered
     */
    record GoFrame(String function, int flags, int size) {}

    /** Returns the frame at a link address, or null if the table has none there. Threads may call it at once. */
    @Nullable
    GoFrame frameAt(long linkAddress);
}

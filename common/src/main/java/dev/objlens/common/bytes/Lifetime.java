package dev.objlens.common.bytes;

import java.lang.foreign.Arena;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Owns mapped files and the memory derived from them. Reading them after {@link #close} throws. */
public final class Lifetime implements AutoCloseable {
    private final Arena arena;
    private final Queue<Runnable> beforeClose = new ConcurrentLinkedQueue<>();

    public Lifetime() {
        this(Arena.ofShared());
    }

    private Lifetime(Arena arena) {
        this.arena = arena;
    }

    /** Returns a lifetime that the garbage collector ends, and that cannot be closed. */
    public static Lifetime automatic() {
        return new Lifetime(Arena.ofAuto());
    }

    public Arena arena() {
        return arena;
    }

    /** Registers what must stop before the memory goes away. */
    void beforeClose(Runnable action) {
        beforeClose.add(action);
    }

    @Override
    public synchronized void close() {
        for (Runnable action; (action = beforeClose.poll()) != null; ) {
            action.run();
        }
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }
}

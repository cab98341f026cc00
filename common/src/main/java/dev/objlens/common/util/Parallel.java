package dev.objlens.common.util;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs numbered tasks on several threads. Unlike a parallel stream, it starts them in order and gives each thread state. */
public final class Parallel {
    private Parallel() {}

    public static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    /**
     * Runs tasks 0 to {@code count - 1} and waits for them. Each thread, the caller's among them, takes one worker from
     * {@code newWorker}. After a failure no further task starts, and the first failure is thrown here.
     */
    public static void forEach(int count, int threads, Supplier<? extends IntConsumer> newWorker) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Runnable work = () -> {
            try {
                IntConsumer worker = newWorker.get();
                for (int task; failure.get() == null && (task = next.getAndIncrement()) < count; ) {
                    worker.accept(task);
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < Math.min(threads, count); i++) {
            Thread thread = new Thread(work, "objlens-worker");
            thread.setDaemon(true);
            thread.start();
            others.add(thread);
        }
        work.run();
        others.forEach(Parallel::join);
        if (failure.get() instanceof RuntimeException e) {
            throw e;
        }
        if (failure.get() instanceof Error e) {
            throw e;
        }
    }

    /** The tasks use the caller's memory, so an interrupt must not end the wait. */
    private static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

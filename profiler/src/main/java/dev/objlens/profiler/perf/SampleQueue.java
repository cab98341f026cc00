package dev.objlens.profiler.perf;

import dev.objlens.common.bytes.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spreads the work on samples over the cores. The reading thread adds samples, which are gathered in batches. Any
 * thread may unwind a batch, and any may deliver the oldest one once it is unwound, but only one delivers at a time. The
 * reading thread joins in whenever it is too far ahead, so the work gets done even if no helper ever starts.
 */
final class SampleQueue implements AutoCloseable {
    /** A batch is full at this weight. A sample weighs 1, or more if it must be unwound. */
    private static final int BATCH_WEIGHT = 512;

    private static final int UNWINDING_WEIGHT = 4;

    /** One thread cannot read or deliver samples faster than this many others unwind them. */
    private static final int HELPER_LIMIT = 7;

    /** With fewer frames than this, moving a sample to another core's cache costs more than delivering it. */
    private static final int DEPTH_WORTH_A_HELPER = 8;

    private static final class Batch {
        /** The first {@link #size} are in use; the others are kept for reuse. */
        final List<RawSample> samples = new ArrayList<>();

        int size;
        int weight;
        int frames;

        /** Guarded by the queue's lock once the batch is submitted. */
        boolean needsUnwinding;
    }

    private final Resources resources;
    private final Supplier<SampleUnwinder> newUnwinder;
    private final Consumer<RawSample> receiver;
    private final int helperLimit;
    private final int batchLimit;

    // Used by the reading thread alone.
    private final Deque<Batch> spare = new ArrayDeque<>();
    private Batch filling = new Batch();

    // Guarded by this.
    private final Deque<Batch> undelivered = new ArrayDeque<>();
    private final Deque<Batch> unclaimed = new ArrayDeque<>();
    private final Deque<Batch> delivered = new ArrayDeque<>();
    private final Deque<SampleUnwinder> idleUnwinders = new ArrayDeque<>();
    private boolean isDelivering;
    private boolean isStopped;
    private int helpers;
    private int tasksInWork;
    private @Nullable Throwable failure;

    /** The receiver gets the samples in their order, on one thread at a time, but not always on the same. */
    SampleQueue(Resources resources, Supplier<SampleUnwinder> newUnwinder, Consumer<RawSample> receiver) {
        this.resources = resources;
        this.newUnwinder = newUnwinder;
        this.receiver = receiver;
        this.helperLimit = Math.min(resources.threads() - 1, HELPER_LIMIT);
        this.batchLimit = helperLimit == 0 ? 0 : 6 + 2 * helperLimit;
    }

    /** Lends the object that the next sample is to be written to. */
    RawSample next() {
        if (filling.size == filling.samples.size()) {
            filling.samples.add(new RawSample());
        }
        return filling.samples.get(filling.size);
    }

    /** Puts another object in the place of {@link #next}, and gives that one away. */
    RawSample swapNext(RawSample replacement) {
        RawSample previous = next();
        filling.samples.set(filling.size, replacement);
        return previous;
    }

    /** Adds the sample that {@link #next} lent. If it must be unwound, its block is kept until it is delivered. */
    void add(RawSample sample) {
        if (sample.work != RawSample.Work.NONE) {
            Objects.requireNonNull(sample.block).retain();
            filling.needsUnwinding = true;
            filling.weight += UNWINDING_WEIGHT;
        } else {
            filling.weight++;
        }
        filling.size++;
        filling.frames += sample.depth;
        if (filling.weight >= BATCH_WEIGHT) {
            boolean isShared = filling.needsUnwinding || filling.frames >= DEPTH_WORTH_A_HELPER * filling.size;
            submit(isShared);
            workUntil(isShared ? batchLimit : 0);
        }
    }

    /** Returns when all samples that were added have been delivered, and their blocks released. */
    void drain() {
        if (filling.size > 0) {
            submit(true);
        }
        workUntil(0);
    }

    /** Waits for the tasks in work, since they read memory that is about to be unmapped. */
    @Override
    public synchronized void close() {
        isStopped = true;
        while (tasksInWork > 0) {
            await();
        }
        while (!idleUnwinders.isEmpty()) {
            idleUnwinders.pop().close();
        }
    }

    private void submit(boolean isShared) {
        boolean needsHelper;
        synchronized (this) {
            undelivered.add(filling);
            if (filling.needsUnwinding) {
                unclaimed.add(filling);
            }
            needsHelper = isShared && helpers < helperLimit && (filling.needsUnwinding || helpers == 0);
            helpers += needsHelper ? 1 : 0;
        }
        filling = spare.isEmpty() ? new Batch() : spare.pop();
        if (needsHelper) {
            resources.runAhead(this::help);
        }
    }

    /** Works or waits until at most a number of batches are undelivered, and takes back those that are delivered. */
    private void workUntil(int left) {
        for (Runnable task; (task = awaitTask(left)) != null; ) {
            task.run();
        }
        for (Batch batch; (batch = takeDelivered()) != null; ) {
            for (int i = 0; batch.weight > batch.size && i < batch.size; i++) {
                RawSample sample = batch.samples.get(i);
                if (sample.work != RawSample.Work.NONE) {
                    Objects.requireNonNull(sample.block).release();
                }
            }
            batch.size = 0;
            batch.weight = 0;
            batch.frames = 0;
            spare.push(batch);
        }
    }

    private synchronized @Nullable Runnable awaitTask(int left) {
        while (failure == null && undelivered.size() > left) {
            Runnable task = claimTask();
            if (task != null) {
                return task;
            }
            await();
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        return null;
    }

    private synchronized @Nullable Batch takeDelivered() {
        return delivered.poll();
    }

    private void help() {
        for (Runnable task; (task = claimTaskOrLeave()) != null; ) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable claimTaskOrLeave() {
        Runnable task = claimTask();
        helpers -= task == null ? 1 : 0;
        return task;
    }

    /** Delivery goes first, since only one thread can do it. */
    private synchronized @Nullable Runnable claimTask() {
        Batch oldest = undelivered.peek();
        if (isStopped || oldest == null) {
            return null;
        }
        if (!isDelivering && !oldest.needsUnwinding) {
            isDelivering = true;
            tasksInWork++;
            return () -> deliver(oldest);
        }
        Batch batch = unclaimed.poll();
        if (batch == null) {
            return null;
        }
        SampleUnwinder unwinder = idleUnwinders.isEmpty() ? newUnwinder.get() : idleUnwinders.pop();
        tasksInWork++;
        return () -> unwind(batch, unwinder);
    }

    private void deliver(Batch batch) {
        Throwable thrown = null;
        try {
            for (int i = 0; i < batch.size; i++) {
                receiver.accept(batch.samples.get(i));
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        synchronized (this) {
            delivered.add(undelivered.remove());
            isDelivering = false;
            endTask(thrown);
        }
    }

    private void unwind(Batch batch, SampleUnwinder unwinder) {
        Throwable thrown = null;
        try {
            for (int i = 0; i < batch.size; i++) {
                unwinder.complete(batch.samples.get(i));
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        synchronized (this) {
            idleUnwinders.push(unwinder);
            batch.needsUnwinding = false;
            endTask(thrown);
        }
    }

    /** A failure stops all further work, and the reading thread throws it. */
    private synchronized void endTask(@Nullable Throwable thrown) {
        if (thrown != null && failure == null) {
            failure = thrown;
            isStopped = true;
        }
        tasksInWork--;
        notifyAll();
    }

    /** Waits for a task to end. An interrupt is kept for the code that reads the input. */
    @SuppressWarnings("WaitNotInLoop")
    private synchronized void await() {
        boolean interrupted = Thread.interrupted();
        try {
            wait();
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

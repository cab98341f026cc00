package dev.objlens.profiler.perf;

import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts records in time order. perf empties the buffers of the CPUs in rounds, so a record can be older than others of
 * its own round and the one before, but not than those of earlier rounds. Only two rounds are held.
 */
final class Timeline {
    /** Takes a sample or a deferred call chain when its time has come. */
    interface Receiver {
        void accept(long time, RecordBlock block, int at);

        /** Hears that a change has been made. */
        void changed();
    }

    // What an entry takes here and while it is sorted, and what a change takes besides its record.
    private static final int ENTRY_BYTES = 48;
    private static final int CHANGE_BYTES = 320;

    private final Receiver receiver;
    private final long byteLimit;

    // An entry is a time, and either a block and an offset in it, or a change and the bytes that it takes.
    private long[] times = new long[1024];
    private @Nullable Object[] subjects = new Object[1024];
    private int[] numbers = new int[1024];

    private int count;
    private long bytes;
    private long deliveredUntil;
    private long forcedUntil;
    private boolean overrun;
    private long latest;
    private long latestOfLastRound;

    /** When the waiting entries exceed {@code byteLimit}, not counting their blocks, the older half is delivered early. */
    Timeline(Receiver receiver, long byteLimit) {
        this.receiver = receiver;
        this.byteLimit = byteLimit;
    }

    /** Adds a change to the processes, which a record of some size tells of. */
    void add(long time, Runnable change, int recordSize) {
        overrun |= time != 0 && UnsignedKeys.below(time, forcedUntil);
        bytes += CHANGE_BYTES + recordSize;
        addEntry(time, change, CHANGE_BYTES + recordSize);
    }

    /** Adds the record at an offset of a block. */
    void add(long time, RecordBlock block, int at) {
        block.retain();
        addEntry(time, block, at);
    }

    /** Tells whether a change came after later entries had been delivered for want of room. */
    boolean wasOverrun() {
        return overrun;
    }

    void endRound() {
        deliver(latestOfLastRound, 0);
        latestOfLastRound = latest;
    }

    /** Makes room by delivering the older half of the entries, and returns false if there are none. */
    boolean deliverEarly() {
        if (count == 0) {
            return false;
        }
        deliver(0, (count + 1) / 2);
        forcedUntil = deliveredUntil;
        return true;
    }

    void end() {
        deliver(0, count);
    }

    private void addEntry(long time, Object subject, int number) {
        if (count == times.length) {
            times = Arrays.copyOf(times, 2 * count);
            subjects = Arrays.copyOf(subjects, 2 * count);
            numbers = Arrays.copyOf(numbers, 2 * count);
        }
        latest = UnsignedKeys.below(latest, time) ? time : latest;
        times[count] = time;
        subjects[count] = subject;
        numbers[count++] = number;
        bytes += ENTRY_BYTES;
        if (bytes > byteLimit) {
            deliverEarly();
        }
    }

    /** Delivers the entries up to a time, and at least a number of them. */
    private void deliver(long until, int least) {
        int[] order = UnsignedKeys.order(times, count);
        for (int i = 0; i < order.length && (i < least || !UnsignedKeys.below(until, times[order[i]])); i++) {
            int entry = order[i];
            Object subject = Objects.requireNonNull(subjects[entry]);
            subjects[entry] = null;
            deliveredUntil = times[entry];
            bytes -= ENTRY_BYTES;
            if (subject instanceof RecordBlock block) {
                receiver.accept(deliveredUntil, block, numbers[entry]);
                block.release();
            } else {
                bytes -= numbers[entry];
                ((Runnable) subject).run();
                receiver.changed();
            }
        }
        compact();
    }

    /** Moves the entries that still wait to the front, keeping their order. */
    private void compact() {
        int kept = 0;
        for (int entry = 0; entry < count; entry++) {
            Object subject = subjects[entry];
            if (subject != null) {
                subjects[entry] = null;
                subjects[kept] = subject;
                times[kept] = times[entry];
                numbers[kept++] = numbers[entry];
            }
        }
        count = kept;
    }
}

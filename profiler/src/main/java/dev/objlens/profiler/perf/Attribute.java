package dev.objlens.profiler.perf;

import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_ADDR;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_CPU;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_ID;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_IDENTIFIER;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_IP;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_PERIOD;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_STREAM_ID;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_TID;
import static dev.objlens.profiler.perf.Perf.PERF_SAMPLE_TIME;

import dev.objlens.profiler.samples.Event;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A {@code perf_event_attr}: an event, and where the fields of its records lie. */
final class Attribute {
    static final int ABSENT = -1;
    static final int SMALLEST_SIZE = 64;

    // The numbers of the bits in the structure's flags.
    static final int INHERIT = 1;
    static final int EXCLUDE_USER = 4;
    static final int EXCLUDE_KERNEL = 5;
    static final int EXCLUDE_HV = 6;
    private static final int PRECISE_IP = 15;
    private static final int SAMPLE_ID_ALL = 18;
    private static final int USE_CLOCKID = 25;

    private static final int BRANCH_SAMPLE_TYPE_AT = 72;
    private static final int SAMPLE_REGS_USER_AT = 80;
    private static final int CLOCKID_AT = 92;
    private static final int CLOCK_MONOTONIC = 1;

    /** The fields of fixed size with which a sample starts, in their order. */
    private static final long[] LEADING = {
        PERF_SAMPLE_IDENTIFIER,
        PERF_SAMPLE_IP,
        PERF_SAMPLE_TID,
        PERF_SAMPLE_TIME,
        PERF_SAMPLE_ADDR,
        PERF_SAMPLE_ID,
        PERF_SAMPLE_STREAM_ID,
        PERF_SAMPLE_CPU,
        PERF_SAMPLE_PERIOD
    };

    /** The fields with which other records end, the last first. */
    private static final long[] TRAILING = {
        PERF_SAMPLE_IDENTIFIER,
        PERF_SAMPLE_CPU,
        PERF_SAMPLE_STREAM_ID,
        PERF_SAMPLE_ID,
        PERF_SAMPLE_TIME,
        PERF_SAMPLE_TID
    };

    final int index;
    final int type;
    final long config;
    final long readFormat;
    final long fixedPeriod;
    final long userRegisters;
    final long branchSampleType;
    final boolean usesMonotonicClock;

    /** How close to the event a sample's address was asked to be, from 0 to 3. */
    final int precision;

    /** The name that the recording gives the event, which may come later than the structure. */
    @Nullable
    String name;

    /** Set by {@link RecordedEvents} for the reading thread, which can then do without its lock. */
    @Nullable
    Event event;

    // Offsets from the start of a sample.
    final int idAt;
    final int ipAt;
    final int tidAt;
    final int timeAt;
    final int cpuAt;
    final int periodAt;
    final int restAt;

    // Distances from the end of another record.
    final int idBack;
    final int timeBack;
    final int tidBack;

    private final long sampleType;
    private final long flags;

    /** Takes a buffer that holds just the structure. */
    Attribute(int index, ByteBuffer in) {
        this.index = index;
        type = in.getInt(0);
        config = in.getLong(8);
        fixedPeriod = in.getLong(16);
        sampleType = in.getLong(24);
        readFormat = in.getLong(32);
        userRegisters = in.limit() >= SAMPLE_REGS_USER_AT + 8 ? in.getLong(SAMPLE_REGS_USER_AT) : 0;
        branchSampleType = in.limit() >= BRANCH_SAMPLE_TYPE_AT + 8 ? in.getLong(BRANCH_SAMPLE_TYPE_AT) : 0;
        // Compilers fill bit fields from the other end on big-endian machines.
        flags = in.order() == ByteOrder.BIG_ENDIAN ? Long.reverse(in.getLong(40)) : in.getLong(40);
        usesMonotonicClock = flag(USE_CLOCKID)
                && in.limit() >= CLOCKID_AT + Integer.BYTES
                && in.getInt(CLOCKID_AT) == CLOCK_MONOTONIC;
        int low = flag(PRECISE_IP) ? 1 : 0;
        int high = flag(PRECISE_IP + 1) ? 1 : 0;
        precision = in.order() == ByteOrder.BIG_ENDIAN ? 2 * low + high : 2 * high + low;
        long id = has(PERF_SAMPLE_IDENTIFIER) ? PERF_SAMPLE_IDENTIFIER : PERF_SAMPLE_ID;
        idAt = place(LEADING, id);
        ipAt = place(LEADING, PERF_SAMPLE_IP);
        tidAt = place(LEADING, PERF_SAMPLE_TID);
        timeAt = place(LEADING, PERF_SAMPLE_TIME);
        cpuAt = place(LEADING, PERF_SAMPLE_CPU);
        periodAt = place(LEADING, PERF_SAMPLE_PERIOD);
        int leading = 0;
        for (long field : LEADING) {
            leading += has(field) ? Long.BYTES : 0;
        }
        restAt = Perf.RECORD_HEADER_SIZE + leading;
        boolean hasTrailer = flag(SAMPLE_ID_ALL);
        idBack = hasTrailer ? place(TRAILING, id) : ABSENT;
        timeBack = hasTrailer ? place(TRAILING, PERF_SAMPLE_TIME) : ABSENT;
        tidBack = hasTrailer ? place(TRAILING, PERF_SAMPLE_TID) : ABSENT;
    }

    boolean flag(int bit) {
        return (flags >>> bit & 1) != 0;
    }

    /** Tells whether samples have any of some {@code PERF_SAMPLE_} fields. */
    boolean has(long field) {
        return (sampleType & field) != 0;
    }

    /** The first field is 8 bytes from the start, after the header, and the last starts 8 bytes from the end. */
    private int place(long[] fields, long wanted) {
        int offset = Long.BYTES;
        for (int i = 0; fields[i] != wanted; i++) {
            offset += has(fields[i]) ? Long.BYTES : 0;
        }
        return has(wanted) ? offset : ABSENT;
    }
}

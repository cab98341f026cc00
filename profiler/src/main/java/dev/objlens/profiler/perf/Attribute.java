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
import java.util.List;

/** A {@code perf_event_attr}: an event, and where the fields of its records lie. */
final class Attribute {
    static final int ABSENT = -1;
    static final int SMALLEST_SIZE = 64;

    private static final int PERF_TYPE_HARDWARE = 0;
    private static final int PERF_TYPE_SOFTWARE = 1;
    private static final int SAMPLE_ID_ALL = 18;
    private static final int EXCLUDE_CALLCHAIN_USER = 22;
    private static final int SAMPLE_REGS_USER_AT = 80;
    private static final List<String> HARDWARE =
            List.of("cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses");
    private static final List<String> SOFTWARE = List.of(
            "cpu-clock",
            "task-clock",
            "page-faults",
            "context-switches",
            "cpu-migrations",
            "minor-faults",
            "major-faults");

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
        PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_CPU, PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_ID, PERF_SAMPLE_TIME
    };

    final int index;
    final Event event;
    final long readFormat;
    final long fixedPeriod;
    final long userRegisters;
    final boolean lacksUserChain;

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

    private final long sampleType;

    /** Takes a buffer that holds just the structure. */
    Attribute(int index, ByteBuffer in) {
        this.index = index;
        event = describe(in.getInt(0), in.getLong(8));
        fixedPeriod = in.getLong(16);
        sampleType = in.getLong(24);
        readFormat = in.getLong(32);
        userRegisters = in.limit() >= SAMPLE_REGS_USER_AT + 8 ? in.getLong(SAMPLE_REGS_USER_AT) : 0;
        // Compilers fill bit fields from the other end on big-endian machines.
        long flags = in.order() == ByteOrder.BIG_ENDIAN ? Long.reverse(in.getLong(40)) : in.getLong(40);
        lacksUserChain = (flags >>> EXCLUDE_CALLCHAIN_USER & 1) != 0;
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
        boolean hasTrailer = (flags >>> SAMPLE_ID_ALL & 1) != 0;
        idBack = hasTrailer ? place(TRAILING, id) : ABSENT;
        timeBack = hasTrailer ? place(TRAILING, PERF_SAMPLE_TIME) : ABSENT;
    }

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

    /** Names an event for a recording that has lost its own names. */
    private static Event describe(int type, long config) {
        List<String> names = type == PERF_TYPE_HARDWARE ? HARDWARE : type == PERF_TYPE_SOFTWARE ? SOFTWARE : List.of();
        String name = config >= 0 && config < names.size()
                ? names.get((int) config)
                : "event-" + type + "-0x" + Long.toHexString(config);
        return new Event(name, name.endsWith("-clock") ? "nanoseconds" : "count", true);
    }
}

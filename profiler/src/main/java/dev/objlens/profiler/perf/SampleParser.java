package dev.objlens.profiler.perf;

import static dev.objlens.profiler.perf.Attribute.ABSENT;

import com.carrotsearch.hppc.LongLongHashMap;
import java.nio.ByteBuffer;

/** Turns sample records into runs of words: a few fields, then a call chain in which every address has a context. */
final class SampleParser {
    static final int EVENT_AND_CPU = 0;
    static final int PID_AND_TID = 1;
    static final int PERIOD = 2;
    static final int CHAIN = 3;

    private static final int GROUP_LIMIT = 256;

    private final Metadata metadata;
    private final Timeline timeline;

    /** A record has less than 64 KiB. */
    private final long[] words = new long[CHAIN + (1 << 13) + 4];

    private final LongLongHashMap lastReadings = new LongLongHashMap();

    /** Whether any sample had its user stack in a form that needs unwinding. */
    boolean metStackToUnwind;

    SampleParser(Metadata metadata, Timeline timeline) {
        this.metadata = metadata;
        this.timeline = timeline;
    }

    void parse(ByteBuffer record, Attribute attribute) {
        int start = record.position();
        long time = attribute.timeAt == ABSENT ? 0 : record.getLong(start + attribute.timeAt);
        long cpu = Integer.toUnsignedLong(attribute.cpuAt == ABSENT ? -1 : record.getInt(start + attribute.cpuAt));
        words[PID_AND_TID] = attribute.tidAt == ABSENT
                ? -1
                : (long) record.getInt(start + attribute.tidAt) << 32
                        | Integer.toUnsignedLong(record.getInt(start + attribute.tidAt + 4));
        int readings = start + attribute.restAt;
        boolean hasReadings = attribute.has(Perf.PERF_SAMPLE_READ);
        int length = readChain(record, attribute, hasReadings ? readingsEnd(record, attribute, readings) : readings);
        if (hasReadings && (attribute.readFormat & Perf.PERF_FORMAT_ID) != 0) {
            addReadings(record, attribute, readings, time, cpu, length);
        } else {
            words[EVENT_AND_CPU] = (long) attribute.index << 32 | cpu;
            words[PERIOD] =
                    attribute.periodAt == ABSENT ? attribute.fixedPeriod : record.getLong(start + attribute.periodAt);
            timeline.add(time, words, length);
        }
    }

    /** Fills in the chain, and returns the number of words. */
    private int readChain(ByteBuffer record, Attribute attribute, int chainAt) {
        int mode = Perf.misc(record) & Perf.PERF_RECORD_MISC_CPUMODE_MASK;
        int length = CHAIN;
        words[length++] = mode == Perf.PERF_RECORD_MISC_KERNEL
                ? Perf.PERF_CONTEXT_KERNEL
                : mode == Perf.PERF_RECORD_MISC_USER ? Perf.PERF_CONTEXT_USER : Perf.PERF_CONTEXT_GUEST;
        int at = chainAt;
        int depth = 0;
        if (attribute.has(Perf.PERF_SAMPLE_CALLCHAIN)) {
            depth = count(record, at, Long.BYTES);
            at += Long.BYTES;
            for (int i = 0; i < depth; i++) {
                words[length + i] = record.getLong(at + Long.BYTES * i);
            }
            at += Long.BYTES * depth;
            length += depth;
        }
        boolean isEmpty = depth == 0 || (depth == 1 && Machine.isContext(words[length - 1]));
        if (isEmpty && attribute.ipAt != ABSENT) {
            length = CHAIN + 1;
            words[length++] = record.getLong(record.position() + attribute.ipAt);
        }
        if (length >= CHAIN + 3 && words[length - 2] == Perf.PERF_CONTEXT_USER_DEFERRED) {
            // What follows the mark is no address, but the key of a later record.
            metStackToUnwind = true;
            length -= 2;
        }
        if (attribute.lacksUserChain) {
            metStackToUnwind |= attribute.has(Perf.PERF_SAMPLE_STACK_USER | Perf.PERF_SAMPLE_BRANCH_STACK);
            return mode == Perf.PERF_RECORD_MISC_KERNEL ? addUserIp(record, attribute, at, length) : length;
        }
        return length;
    }

    /** The registers that were saved for an unwinder tell at least where the kernel was entered. */
    private int addUserIp(ByteBuffer record, Attribute attribute, int afterChain, int length) {
        int register = metadata.ipRegister;
        if (!attribute.has(Perf.PERF_SAMPLE_REGS_USER)
                || attribute.has(Perf.PERF_SAMPLE_BRANCH_STACK)
                || register == ABSENT
                || (attribute.userRegisters >>> register & 1) == 0) {
            return length;
        }
        int at = afterChain + (attribute.has(Perf.PERF_SAMPLE_RAW) ? Integer.BYTES + record.getInt(afterChain) : 0);
        boolean isKernelThread = record.getLong(at) == 0;
        if (isKernelThread) {
            return length;
        }
        int before = Long.bitCount(attribute.userRegisters & ((1L << register) - 1));
        words[length] = Perf.PERF_CONTEXT_USER;
        words[length + 1] = record.getLong(at + Long.BYTES * (1 + before));
        return length + 2;
    }

    /** A sample that reads counters stands for one sample of each counter that has moved, by as much as it has. */
    private void addReadings(ByteBuffer record, Attribute leader, int start, long time, long cpu, int length) {
        boolean isGroup = (leader.readFormat & Perf.PERF_FORMAT_GROUP) != 0;
        int end = readingsEnd(record, leader, start);
        int idAfter = Long.BYTES + (isGroup ? 0 : timesSize(leader));
        int stride = isGroup ? readingSize(leader) : end - start;
        // Each reading repeats the chain, so they are held to one for each event.
        if (isGroup && record.getLong(start) > Math.min(metadata.attributes.size(), GROUP_LIMIT)) {
            throw new IndexOutOfBoundsException(record.getLong(start));
        }
        for (int at = isGroup ? start + Long.BYTES + timesSize(leader) : start; at < end; at += stride) {
            long id = record.getLong(at + idAfter);
            long value = record.getLong(at);
            Attribute member = metadata.withId(id);
            words[PERIOD] = member == null ? 0 : value - lastReadings.put(id, value);
            if (member != null && words[PERIOD] != 0) {
                words[EVENT_AND_CPU] = (long) member.index << 32 | cpu;
                timeline.add(time, words, length);
            }
        }
    }

    private static int readingsEnd(ByteBuffer record, Attribute attribute, int start) {
        int size = readingSize(attribute);
        boolean isGroup = (attribute.readFormat & Perf.PERF_FORMAT_GROUP) != 0;
        return start + timesSize(attribute) + (isGroup ? Long.BYTES + size * count(record, start, size) : size);
    }

    private static int timesSize(Attribute attribute) {
        long times = Perf.PERF_FORMAT_TOTAL_TIME_ENABLED | Perf.PERF_FORMAT_TOTAL_TIME_RUNNING;
        return Long.BYTES * Long.bitCount(attribute.readFormat & times);
    }

    private static int readingSize(Attribute attribute) {
        return Long.BYTES * (1 + Long.bitCount(attribute.readFormat & (Perf.PERF_FORMAT_ID | Perf.PERF_FORMAT_LOST)));
    }

    /** Reads how many items follow, all of which must lie in the record. */
    private static int count(ByteBuffer record, int at, int itemSize) {
        long count = record.getLong(at);
        if (count < 0 || count > (record.limit() - at - Long.BYTES) / itemSize) {
            throw new IndexOutOfBoundsException(count);
        }
        return (int) count;
    }
}

package dev.objlens.profiler.perf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.object.BuildId;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The constants of {@code linux/perf_event.h} and of perf's file format, and the fields that many records have. */
final class Perf {
    static final int RECORD_HEADER_SIZE = 8;

    static final int PERF_RECORD_MMAP = 1;
    static final int PERF_RECORD_LOST = 2;
    static final int PERF_RECORD_COMM = 3;
    static final int PERF_RECORD_EXIT = 4;
    static final int PERF_RECORD_FORK = 7;
    static final int PERF_RECORD_SAMPLE = 9;
    static final int PERF_RECORD_MMAP2 = 10;
    static final int PERF_RECORD_LOST_SAMPLES = 13;
    static final int PERF_RECORD_KSYMBOL = 17;
    static final int PERF_RECORD_CALLCHAIN_DEFERRED = 22;
    static final int PERF_RECORD_HEADER_ATTR = 64;
    static final int PERF_RECORD_HEADER_TRACING_DATA = 66;
    static final int PERF_RECORD_HEADER_BUILD_ID = 67;
    static final int PERF_RECORD_FINISHED_ROUND = 68;
    static final int PERF_RECORD_AUXTRACE = 71;
    static final int PERF_RECORD_EVENT_UPDATE = 78;
    static final int PERF_RECORD_HEADER_FEATURE = 80;
    static final int PERF_RECORD_COMPRESSED = 81;
    static final int PERF_RECORD_COMPRESSED2 = 83;

    static final int PERF_RECORD_MISC_CPUMODE_MASK = 7;
    static final int PERF_RECORD_MISC_KERNEL = 1;
    static final int PERF_RECORD_MISC_USER = 2;
    static final int PERF_RECORD_MISC_GUEST_USER = 5;
    static final int PERF_RECORD_MISC_MMAP_DATA = 1 << 13;
    static final int PERF_RECORD_MISC_COMM_EXEC = 1 << 13;
    static final int PERF_RECORD_MISC_FORK_EXEC = 1 << 13;
    static final int PERF_RECORD_MISC_MMAP_BUILD_ID = 1 << 14;
    static final int PERF_RECORD_MISC_BUILD_ID_SIZE = 1 << 15;
    static final int PERF_RECORD_MISC_LOST_SAMPLES_BPF = 1 << 15;

    static final long PERF_SAMPLE_IP = 1;
    static final long PERF_SAMPLE_TID = 1 << 1;
    static final long PERF_SAMPLE_TIME = 1 << 2;
    static final long PERF_SAMPLE_ADDR = 1 << 3;
    static final long PERF_SAMPLE_READ = 1 << 4;
    static final long PERF_SAMPLE_CALLCHAIN = 1 << 5;
    static final long PERF_SAMPLE_ID = 1 << 6;
    static final long PERF_SAMPLE_CPU = 1 << 7;
    static final long PERF_SAMPLE_PERIOD = 1 << 8;
    static final long PERF_SAMPLE_STREAM_ID = 1 << 9;
    static final long PERF_SAMPLE_RAW = 1 << 10;
    static final long PERF_SAMPLE_BRANCH_STACK = 1 << 11;
    static final long PERF_SAMPLE_REGS_USER = 1 << 12;
    static final long PERF_SAMPLE_STACK_USER = 1 << 13;
    static final long PERF_SAMPLE_IDENTIFIER = 1 << 16;

    static final long PERF_SAMPLE_BRANCH_CALL_STACK = 1 << 11;
    static final long PERF_SAMPLE_BRANCH_HW_INDEX = 1 << 17;
    static final long PERF_SAMPLE_BRANCH_COUNTERS = 1 << 19;

    static final long PERF_SAMPLE_REGS_ABI_NONE = 0;
    static final long PERF_SAMPLE_REGS_ABI_32 = 1;
    static final long PERF_SAMPLE_REGS_ABI_64 = 2;

    static final long PERF_FORMAT_TOTAL_TIME_ENABLED = 1;
    static final long PERF_FORMAT_TOTAL_TIME_RUNNING = 1 << 1;
    static final long PERF_FORMAT_ID = 1 << 2;
    static final long PERF_FORMAT_GROUP = 1 << 3;
    static final long PERF_FORMAT_LOST = 1 << 4;

    static final long PERF_CONTEXT_KERNEL = -128;
    static final long PERF_CONTEXT_USER = -512;
    static final long PERF_CONTEXT_USER_DEFERRED = -640;
    static final long PERF_CONTEXT_GUEST = -2048;
    static final long PERF_CONTEXT_MAX = -4095;

    static final int HEADER_BUILD_ID = 2;
    static final int HEADER_OSRELEASE = 4;
    static final int HEADER_ARCH = 6;
    static final int HEADER_EVENT_DESC = 12;
    static final int HEADER_DIR_FORMAT = 24;
    static final int HEADER_CPU_PMU_CAPS = 28;
    static final int HEADER_PMU_CAPS = 31;

    static final int BUILD_ID_SIZE = 20;

    /** The kernel writes no longer path, and no other string comes near it. */
    private static final int PATH_MAX = 4096;

    private Perf() {}

    static int misc(ByteBuffer record) {
        return record.getChar(record.position() + 4);
    }

    /** Returns the string that starts at an index and ends at a NUL or at the limit. */
    static String string(ByteBuffer in, int start) {
        int end = start;
        while (end < Math.min(in.limit(), start + PATH_MAX) && in.get(end) != 0) {
            end++;
        }
        byte[] text = new byte[end - start];
        in.get(start, text);
        return new String(text, UTF_8);
    }

    /** Reads a string of the header's features: a size, and that many bytes padded with NULs. */
    static String sizedString(ByteBuffer in) {
        return string(take(in, in.getInt()), 0);
    }

    /** Tells whether a word of a call chain is no address, but says whose code the next ones are. */
    static boolean isContext(long word) {
        return word < 0 && word >= PERF_CONTEXT_MAX;
    }

    /** Reads the 8 bytes at an offset within a record, which must hold them. */
    static long field(ByteBuffer bytes, int recordStart, int recordSize, int offset) {
        if (offset < 0 || offset > recordSize - Long.BYTES) {
            throw new IndexOutOfBoundsException(offset);
        }
        return bytes.getLong(recordStart + offset);
    }

    /** Like {@link ByteBuffer#slice(int, int)}, but keeps the byte order. */
    static ByteBuffer slice(ByteBuffer in, int start, int size) {
        return in.slice(start, size).order(in.order());
    }

    /** Returns the next bytes as a buffer of their own. */
    static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = slice(in, in.position(), size);
        in.position(in.position() + size);
        return part;
    }

    /** Returns null for an id that is all zeros, which perf writes when it has none. */
    static @Nullable BuildId buildId(ByteBuffer in, int start, int size) {
        byte[] id = new byte[Math.clamp(size, 0, BUILD_ID_SIZE)];
        in.get(start, id);
        for (byte part : id) {
            if (part != 0) {
                return BuildId.of(id);
            }
        }
        return null;
    }
}

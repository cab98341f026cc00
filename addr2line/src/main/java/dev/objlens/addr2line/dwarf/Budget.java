package dev.objlens.addr2line.dwarf;

import dev.objlens.common.bytes.Bytes;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the time and heap that one program's DWARF takes. Its tables can overlap or be shared any number of times, so
 * a small file can describe endless work. Going over is damage, at the place that is being read. Threads share it.
 */
final class Budget {
    // What a decoded thing takes of the heap besides its arrays, roughly.
    static final int UNIT_BYTES = 512;
    static final int TABLE_BYTES = 128;
    static final int RANGE_BYTES = 48;
    static final int NAME_BYTES = 64;

    /** A count that no limit is below, so that a hot loop need not check before it. */
    static final int FEW = 1 << 12;

    /** A step is about the work of decoding a byte. Real programs take under five for each byte that they have. */
    private static final int STEPS_PER_BYTE = 64;

    private static final long FREE_STEPS = 1L << 28;
    /** Threads would contend for the count if every short read were in it. */
    private static final int NEGLIGIBLE = 128;

    private static final String REMEDY = "; a larger heap (-Xmx) raises this limit";

    /** Stands in for {@link #spent} on a thread that is working out an answer that is not stored. */
    private static final ThreadLocal<@Nullable AtomicLong> SPENT_ON_ANSWER = new ThreadLocal<>();

    private final AtomicLong allowed = new AtomicLong(FREE_STEPS);
    private final AtomicLong spent = new AtomicLong();
    private final AtomicLong kept = new AtomicLong();
    private final long mostKept;
    private final int mostInUnit;

    Budget(long heapSize) {
        mostKept = heapSize / 8 * 5;
        mostInUnit = Math.clamp(heapSize / 256, 4 * FEW, 1 << 26);
    }

    /** Allows the work that a section of this size may need, and returns it in a form that counts what is read. */
    Bytes admit(Bytes section) {
        allowed.addAndGet(section.size() * STEPS_PER_BYTE);
        return section.metered((offset, length) -> spend(length, section, offset));
    }

    /** Counts work other than reading on through a section. */
    void spend(long steps, Bytes section, long offset) {
        if (steps > NEGLIGIBLE && count().addAndGet(steps) > allowed.get()) {
            throw section.error(
                    offset, "tables overlap so much that they would be read over " + STEPS_PER_BYTE + " times");
        }
    }

    /** Works out an answer that is not stored, and so may be asked for any number of times, and takes back its steps. */
    <T> T refunded(Supplier<T> answer) {
        SPENT_ON_ANSWER.set(new AtomicLong(spent.get()));
        try {
            return answer.get();
        } finally {
            SPENT_ON_ANSWER.remove();
        }
    }

    /** Counts bytes of the heap that stay in use as long as the program is open. */
    void keep(long bytes, Bytes section, long offset) {
        if (kept.addAndGet(bytes) > mostKept) {
            throw section.error(offset, "the decoded tables would take over 5/8 of the heap" + REMEDY);
        }
    }

    /** Checks how many rows, ranges or the like one unit has. */
    void checkInUnit(long count, String items, Bytes section, long offset) {
        check(count, mostInUnit, items, section, offset);
    }

    /** Checks the same for one function, of whose items decoding holds several times as much. */
    void checkInFunction(long count, String items, Bytes section, long offset) {
        check(count, mostInUnit / 4, items, section, offset);
    }

    private AtomicLong count() {
        AtomicLong own = SPENT_ON_ANSWER.get();
        return own != null ? own : spent;
    }

    private static void check(long count, int limit, String items, Bytes section, long offset) {
        if (count > limit) {
            throw section.error(offset, "there are over " + limit + " " + items + REMEDY);
        }
    }
}

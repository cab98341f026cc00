package dev.objlens.codeview;

import dev.objlens.common.bytes.InputException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * The lock-free table of distinct records. Under each hash it keeps the least position at which the record was met,
 * which does not depend on the timing of threads.
 *
 * <p>Buckets chain entries that never move. So the table needs no resizing, its memory follows the number of distinct
 * records rather than of all records, and an entry's number can stand for its record.
 */
final class TypeTable {
    static final int NONE = 0;

    private static final int NEXT_BITS = 27;
    /** Positions share a word with the next entry's number, so that one compare-and-set lowers them. */
    static final long POSITION_LIMIT = 1L << (Long.SIZE - 1 - NEXT_BITS);

    private static final int NEXT_MASK = (1 << NEXT_BITS) - 1;
    private static final int CHUNK_BITS = 12;
    private static final int CHUNK_MASK = (1 << CHUNK_BITS) - 1;
    private static final int INPUT_BYTES_PER_BUCKET = 256;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private final AtomicIntegerArray buckets;
    private final int shift;
    /** An entry is two words: its hash, which its final index later replaces, and its position and successor. */
    private final long[][] chunks = new long[1 << (NEXT_BITS - CHUNK_BITS)][];

    private final AtomicInteger chunksTaken = new AtomicInteger();

    TypeTable(long inputBytes) {
        // A small input may have no duplicates at all, while a large one is mostly duplicates.
        long wanted = Math.max(inputBytes / INPUT_BYTES_PER_BUCKET, Math.clamp(inputBytes / 16, 64, 1 << 20));
        this.shift = Long.numberOfLeadingZeros(wanted) + 1;
        this.buckets = new AtomicIntegerArray(1 << (Long.SIZE - shift));
    }

    int bucketCount() {
        return buckets.length();
    }

    /** Returns a number above that of every entry. */
    int entryLimit() {
        return chunksTaken.get() << CHUNK_BITS;
    }

    long position(int entry) {
        return chunks[entry >>> CHUNK_BITS][slot(entry) + 1] >>> NEXT_BITS;
    }

    /** Gives an entry its index in the PDB. Only once all insertions are over, since it takes the hash's place. */
    void setIndex(int entry, int index) {
        chunks[entry >>> CHUNK_BITS][slot(entry)] = index;
    }

    int index(int entry) {
        return (int) chunks[entry >>> CHUNK_BITS][slot(entry)];
    }

    private static int slot(int entry) {
        return (entry & CHUNK_MASK) << 1;
    }

    /** One thread's access, with a chunk of entries of its own to fill. */
    final class Inserter {
        private int free;

        /** Returns the hash's entry, or the complement of that if this position is the least so far. */
        int insert(long hash, long position) {
            int bucket = (int) ((hash * GOLDEN_RATIO) >>> shift);
            int searched = NONE;
            while (true) {
                int head = buckets.get(bucket);
                for (int entry = head; entry != searched; ) {
                    long[] chunk = chunks[entry >>> CHUNK_BITS];
                    // A stale read can only show a position that is too high, which lower() then corrects.
                    long link = chunk[slot(entry) + 1];
                    if (chunk[slot(entry)] == hash) {
                        return link >>> NEXT_BITS > position && lower(chunk, slot(entry) + 1, position)
                                ? ~entry
                                : entry;
                    }
                    entry = (int) link & NEXT_MASK;
                }
                if (push(bucket, head, hash, position)) {
                    return ~free++;
                }
                searched = head;
            }
        }

        private boolean push(int bucket, int head, long hash, long position) {
            if ((free & CHUNK_MASK) == 0) {
                takeChunk();
            }
            long[] chunk = chunks[free >>> CHUNK_BITS];
            chunk[slot(free)] = hash;
            chunk[slot(free) + 1] = position << NEXT_BITS | head;
            return buckets.compareAndSet(bucket, head, free);
        }

        private void takeChunk() {
            int chunk = chunksTaken.getAndIncrement();
            if (chunk >= chunks.length) {
                throw new InputException("the input", "more than the limit of " + NEXT_MASK + " distinct type records");
            }
            chunks[chunk] = new long[2 << CHUNK_BITS];
            // Skipping a chunk's first entry keeps NONE unused, and marks a full chunk by the low bits alone.
            free = chunk << CHUNK_BITS | 1;
        }

        private static boolean lower(long[] chunk, int slot, long position) {
            while (true) {
                long link = (long) WORD.getVolatile(chunk, slot);
                if (link >>> NEXT_BITS <= position) {
                    return false;
                }
                if (WORD.compareAndSet(chunk, slot, link, position << NEXT_BITS | (link & NEXT_MASK))) {
                    return true;
                }
            }
        }
    }
}

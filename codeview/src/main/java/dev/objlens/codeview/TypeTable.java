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
    private static final int INPUT_BYTES_PER_BUCKET = 128;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private final AtomicIntegerArray buckets;
    private final int shift;
    /** An entry is two words: its hash, which its final index later replaces, and its position and successor. */
    private final long[][] chunks = new long[1 << (NEXT_BITS - CHUNK_BITS)][];

    /** The first chunk holds only {@link #NONE}. */
    private final AtomicInteger chunksTaken = new AtomicInteger(1);

    TypeTable(long inputBytes) {
        // A small input may have no duplicates at all, while a large one is mostly duplicates.
        long wanted = Math.max(inputBytes / INPUT_BYTES_PER_BUCKET, Math.clamp(inputBytes / 16, 64, 1 << 20));
        this.shift = Long.numberOfLeadingZeros(wanted) + 1;
        this.buckets = new AtomicIntegerArray(1 << (Long.SIZE - shift));
        chunks[0] = new long[2];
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

    private int bucket(long hash) {
        return (int) ((hash * GOLDEN_RATIO) >>> shift);
    }

    private static int slot(int entry) {
        return (entry & CHUNK_MASK) << 1;
    }

    /** One thread's access, with a chunk of entries of its own to fill. */
    final class Inserter {
        private int free;

        /** Keeps the reads of {@link #prefetch} from being optimized away. */
        long prefetched;

        /** Starts the cache misses of some insertions side by side. No branch here waits for one of them. */
        void prefetch(long[] hashes, int from, int to) {
            long sum = 0;
            for (int i = from; i < to; i++) {
                int head = buckets.getAcquire(bucket(hashes[i]));
                sum += chunks[head >>> CHUNK_BITS][slot(head)];
            }
            prefetched += sum;
        }

        /** Returns the hash's entry, or the complement of that if this position is the least so far. */
        int insert(long hash, long position) {
            int bucket = bucket(hash);
            int entry = buckets.getAcquire(bucket);
            if (entry == NONE) {
                entry = buckets.compareAndExchange(bucket, NONE, prepare(hash, position));
                if (entry == NONE) {
                    return ~free++;
                }
            }
            while (true) {
                long[] chunk = chunks[entry >>> CHUNK_BITS];
                int slot = slot(entry);
                long link = (long) WORD.getAcquire(chunk, slot + 1);
                int next = (int) link & NEXT_MASK;
                if (chunk[slot] == hash) {
                    if (link >>> NEXT_BITS <= position) {
                        return entry;
                    }
                    if (WORD.compareAndSet(chunk, slot + 1, link, position << NEXT_BITS | next)) {
                        return ~entry;
                    }
                } else if (next != NONE) {
                    entry = next;
                } else if (WORD.compareAndSet(chunk, slot + 1, link, link | prepare(hash, position))) {
                    // At the chain's end, because the records met first are those met most often.
                    return ~free++;
                }
            }
        }

        /** Fills the free entry, which stays free until a compare-and-set links it. */
        private int prepare(long hash, long position) {
            if ((free & CHUNK_MASK) == 0) {
                takeChunk();
            }
            long[] chunk = chunks[free >>> CHUNK_BITS];
            chunk[slot(free)] = hash;
            chunk[slot(free) + 1] = position << NEXT_BITS;
            return free;
        }

        private void takeChunk() {
            int chunk = chunksTaken.getAndIncrement();
            if (chunk >= chunks.length) {
                throw new InputException("the input", "more than the limit of " + NEXT_MASK + " distinct type records");
            }
            chunks[chunk] = new long[2 << CHUNK_BITS];
            free = chunk << CHUNK_BITS;
        }
    }
}

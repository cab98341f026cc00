package dev.objlens.codeview;

import dev.objlens.common.bytes.InputException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one merge learns about one source. In each step only one thread writes it. */
final class MergedSource {
    private static final int[] EMPTY = {};
    private static final int BATCH = 256;

    final TypeSource source;
    /** The position of the source's first byte among those of all sources, which orders the records. */
    final long position;

    /** Each record's entry in the table. */
    int[] entries = EMPTY;
    /** The entries whose earliest record is here, in order. An id's is complemented. */
    int[] survivors = EMPTY;
    /** Kept only for the sources that others build on. */
    long[] hashes = SourceScanner.NO_HASHES;

    boolean tookHashes;
    int recordsNotUnderstood;

    @Nullable
    InputException fault;

    /** By stream: how many records and bytes survive here, and how many of each come before them in the stream. */
    final int[] records = new int[TypeStream.COUNT];

    final long[] bytes = new long[TypeStream.COUNT];
    final int[] recordsBefore = new int[TypeStream.COUNT];
    final long[] bytesBefore = new long[TypeStream.COUNT];

    /** The records that were the earliest when they were entered: each one's header, then its entry. */
    private long[] candidates = SourceScanner.NO_HASHES;

    MergedSource(TypeSource source, long position) {
        this.source = source;
        this.position = position;
    }

    /** Enters the records that a scanner has just hashed. */
    void insert(SourceScanner scanner, TypeTable.Inserter inserter) {
        int count = scanner.count();
        entries = new int[count];
        hashes = source.canBeBase() ? Arrays.copyOf(scanner.hashes(), count) : hashes;
        int candidateCount = 0;
        for (int from = 0; from < count; from += BATCH) {
            int to = Math.min(from + BATCH, count);
            inserter.prefetch(scanner.hashes(), from, to);
            candidateCount = insertBatch(scanner, inserter, from, to, candidateCount);
        }
        candidates = Arrays.copyOf(scanner.hashes(), candidateCount);
    }

    /** Gathers the candidates in place of the hashes that are done with, and returns their new number. */
    private int insertBatch(SourceScanner scanner, TypeTable.Inserter inserter, int from, int to, int candidateCount) {
        long[] all = scanner.hashes();
        int[] offsets = scanner.offsets();
        int count = candidateCount;
        for (int i = from; i < to; i++) {
            int entry = inserter.insert(all[i], position + offsets[i]);
            if (entry < 0) {
                entry = ~entry;
                all[count++] = (long) scanner.headers()[i] << 32 | entry;
            }
            entries[i] = entry;
        }
        return count;
    }

    /** Drops the candidates that an earlier record has displaced, and measures the rest. */
    void settle(TypeTable table) {
        int[] found = new int[candidates.length];
        int kept = 0;
        for (long candidate : candidates) {
            int entry = (int) candidate;
            int kind = (int) (candidate >>> 48);
            if (kind == Leaf.LF_ENDPRECOMP) {
                table.setIndex(entry, Merge.NOT_MERGED);
            } else if (table.position(entry) >= position) {
                int stream = Leaf.isId(kind) ? TypeStream.IDS : TypeStream.TYPES;
                records[stream]++;
                bytes[stream] += TypeStream.padded((char) (candidate >>> 32) + 2);
                found[kept++] = stream == TypeStream.IDS ? ~entry : entry;
            }
        }
        candidates = SourceScanner.NO_HASHES;
        survivors = kept == found.length ? found : Arrays.copyOf(found, kept);
    }

    void assignIndexes(TypeTable table) {
        int type = Leaf.FIRST_INDEX + recordsBefore[TypeStream.TYPES];
        int id = Leaf.FIRST_INDEX + recordsBefore[TypeStream.IDS];
        for (int entry : survivors) {
            table.setIndex(entry < 0 ? ~entry : entry, entry < 0 ? id++ : type++);
        }
    }
}

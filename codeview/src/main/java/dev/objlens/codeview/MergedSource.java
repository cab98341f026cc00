package dev.objlens.codeview;

import dev.objlens.common.bytes.InputException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one merge learns about one source. In each step only one thread writes it. */
final class MergedSource {
    private static final int[] EMPTY = {};

    final TypeSource source;
    /** The position of the source's first byte among those of all sources, which orders the records. */
    final long position;

    /** Each record's entry in the table. */
    int[] entries = EMPTY;
    /** The entries whose earliest record is here, in order. An id's is complemented, once they are final. */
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

    MergedSource(TypeSource source, long position) {
        this.source = source;
        this.position = position;
    }

    /** Enters the records that a scanner has just hashed. */
    void insert(SourceScanner scanner, TypeTable.Inserter inserter) {
        int count = scanner.count();
        long[] all = scanner.hashes();
        // The offsets are not needed again, so the candidates take their place.
        int[] offsets = scanner.offsets();
        int[] found = new int[count];
        int candidates = 0;
        for (int i = 0; i < count; i++) {
            int entry = inserter.insert(all[i], position + offsets[i]);
            if (entry < 0) {
                entry = ~entry;
                offsets[candidates++] = entry;
            }
            found[i] = entry;
        }
        entries = found;
        survivors = Arrays.copyOf(offsets, candidates);
        hashes = source.canBeBase() ? Arrays.copyOf(all, count) : hashes;
    }

    /** Drops the candidates that an earlier record has displaced, and measures the rest. */
    void settle(TypeTable table, RecordWindow window) {
        window.clear();
        int kept = 0;
        for (int entry : survivors) {
            long offset = table.position(entry) - position;
            if (offset < 0) {
                continue;
            }
            int record = window.load(source.records(), offset);
            int kind = Records.kind(window.data, record);
            if (kind == Leaf.LF_ENDPRECOMP) {
                table.setIndex(entry, Merge.NOT_MERGED);
                continue;
            }
            int stream = Leaf.isId(kind) ? TypeStream.IDS : TypeStream.TYPES;
            records[stream]++;
            bytes[stream] += TypeStream.padded(Records.size(window.data, record));
            survivors[kept++] = stream == TypeStream.IDS ? ~entry : entry;
        }
        survivors = kept == survivors.length ? survivors : Arrays.copyOf(survivors, kept);
    }

    void assignIndexes(TypeTable table) {
        int type = Leaf.FIRST_INDEX + recordsBefore[TypeStream.TYPES];
        int id = Leaf.FIRST_INDEX + recordsBefore[TypeStream.IDS];
        for (int entry : survivors) {
            table.setIndex(entry < 0 ? ~entry : entry, entry < 0 ? id++ : type++);
        }
    }
}

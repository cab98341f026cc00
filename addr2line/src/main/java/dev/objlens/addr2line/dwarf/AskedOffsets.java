package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/**
 * The offsets in one stretch of code that a batch asks for, which are the rows of a {@linkplain
 * dev.objlens.addr2line.table.CodeTable#isSparse sparse} table. It does for them what {@link RowMerger} does for all.
 */
final class AskedOffsets {
    private long[] offsets = new long[64];
    private int[] scopes = new int[64];
    private int count;

    /** Takes sorted addresses in the stretch that begins at {@code start}. Every table has a row at the offset 0. */
    void set(long start, long[] addresses, int from, int to) {
        if (to - from >= offsets.length) {
            offsets = new long[2 * (to - from)];
            scopes = new int[offsets.length];
        }
        count = 1;
        for (int i = from; i < to; i++) {
            int offset = (int) (addresses[i] - start);
            if (offset != offsets[count - 1]) {
                offsets[count++] = offset;
            }
        }
    }

    boolean anyWithin(long from, long to) {
        int first = firstFrom(from);
        return first < count && offsets[first] < to;
    }

    /** Adds the rows. The parameters are those of {@link RowMerger#merge}. */
    void addRows(Unit unit, long start, LineRows lines, Ranges parts, Ranges scopeRanges, CodeTableBuilder table) {
        paintScopes(unit, scopeRanges);
        int part = 0;
        for (int i = 0; i < count; i++) {
            long address = start + offsets[i];
            while (!UnsignedKeys.below(address, parts.end(part))) {
                part++;
            }
            int sequence = parts.value(part);
            int row = sequence < 0 ? LineRows.NO_ROW : lines.rowAt(sequence, address);
            lines.addRow(row, (int) offsets[i], scopes[i], table);
        }
    }

    private void paintScopes(Unit unit, Ranges scopeRanges) {
        Arrays.fill(scopes, 0, count, 0);
        for (int i = 0; i < scopeRanges.size(); i++) {
            int from = firstFrom(scopeRanges.start(i));
            int to = from;
            for (long end = scopeRanges.end(i); to < count && offsets[to] < end; to++) {
                scopes[to] = scopeRanges.value(i);
            }
            unit.spend((to - from) / 4);
        }
    }

    /** Returns the index of the first offset that is at least the given one, or the count. */
    private int firstFrom(long offset) {
        return offset <= 0 ? 0 : UnsignedKeys.floor(offsets, count, offset - 1) + 1;
    }
}

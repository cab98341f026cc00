package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/**
 * Merges the line rows and the scope ranges of one stretch of code into a table's rows. It needs no sort: a bitmap
 * marks each offset at which the line or the scope changes, and the number of bits set before an offset is its row.
 */
final class RowMerger {
    private static final int UNCHANGED = -2;

    private long[] boundaries = new long[64];
    private int[] rowsBefore = new int[64];
    private int[] scopes = new int[256];
    private int[] lineRows = new int[256];

    /** Pairs of an offset and the line row that starts there. */
    private int[] changes = new int[512];

    private int changesEnd;

    /**
     * Adds the rows of the code from {@code start} on.
     *
     * @param parts all of the stretch, cut into parts that are numbered by their line sequence
     * @param scopeRanges offsets into the stretch; a later range wins
     */
    void merge(
            Unit unit, long start, int size, LineRows lines, Ranges parts, Ranges scopeRanges, CodeTableBuilder table) {
        int words = (size >>> 6) + 1;
        if (words > boundaries.length) {
            boundaries = new long[words * 2];
            rowsBefore = new int[words * 2];
        }
        Arrays.fill(boundaries, 0, words, 0);
        changesEnd = 0;
        for (int i = 0; i < parts.size(); i++) {
            markLines(start, lines, parts.value(i), parts.start(i), parts.end(i));
        }
        markScopes(scopeRanges);
        mark(size);
        int count = countRows(words) - 1;
        if (count > scopes.length) {
            unit.checkCountInFunction(count, "lines and calls in a function");
            scopes = new int[count * 2];
            lineRows = new int[count * 2];
        }
        Arrays.fill(scopes, 0, count, 0);
        Arrays.fill(lineRows, 0, count, UNCHANGED);
        paintLines();
        paintScopes(unit, scopeRanges);
        emit(count, lines, table);
    }

    private void markLines(long start, LineRows lines, int sequence, long from, long to) {
        int row = sequence < 0 ? LineRows.NO_ROW : lines.rowAt(sequence, from);
        change((int) (from - start), row);
        if (sequence >= 0) {
            for (int end = lines.endRow(sequence);
                    ++row < end && UnsignedKeys.below(lines.address(row) - from, to - from); ) {
                change((int) (lines.address(row) - start), row);
            }
        }
    }

    private void change(int offset, int lineRow) {
        if (changesEnd == changes.length) {
            changes = Arrays.copyOf(changes, changesEnd * 2);
        }
        changes[changesEnd++] = offset;
        changes[changesEnd++] = lineRow;
        mark(offset);
    }

    private void markScopes(Ranges scopeRanges) {
        for (int i = 0; i < scopeRanges.size(); i++) {
            mark((int) scopeRanges.start(i));
            mark((int) scopeRanges.end(i));
        }
    }

    private void mark(int offset) {
        boundaries[offset >>> 6] |= 1L << offset;
    }

    private int countRows(int words) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            rowsBefore[word] = count;
            count += Long.bitCount(boundaries[word]);
        }
        return count;
    }

    private int rowAt(int offset) {
        return rowsBefore[offset >>> 6] + Long.bitCount(boundaries[offset >>> 6] & ((1L << offset) - 1));
    }

    private void paintLines() {
        for (int at = 0; at < changesEnd; at += 2) {
            lineRows[rowAt(changes[at])] = changes[at + 1];
        }
    }

    private void paintScopes(Unit unit, Ranges scopeRanges) {
        for (int i = 0; i < scopeRanges.size(); i++) {
            int from = rowAt((int) scopeRanges.start(i));
            int to = rowAt((int) scopeRanges.end(i));
            unit.spend((to - from) / 4);
            Arrays.fill(scopes, from, to, scopeRanges.value(i));
        }
    }

    private void emit(int count, LineRows lines, CodeTableBuilder table) {
        // Visits the set bits in order; bits & (bits - 1) clears the lowest.
        int word = 0;
        long bits = boundaries[0];
        int line = LineRows.NO_ROW;
        for (int row = 0; row < count; row++, bits &= bits - 1) {
            while (bits == 0) {
                bits = boundaries[++word];
            }
            int offset = word << 6 | Long.numberOfTrailingZeros(bits);
            line = lineRows[row] == UNCHANGED ? line : lineRows[row];
            lines.addRow(line, offset, scopes[row], table);
        }
    }
}

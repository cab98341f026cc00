package dev.objlens.addr2line.go;

import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.common.bytes.ByteReader;
import java.util.Arrays;

/** One of a function's pc-value tables, decoded: runs of code, each with a file, a line or an inlined call. */
final class PcValues {
    static final int NONE = -1;

    private int[] ends = new int[64];
    private int[] values = new int[64];
    private int count;

    /** Decodes the table at an offset in {@code pctab}, where 0 is none. */
    void decode(Pclntab table, long offset, ByteReader in) {
        count = 0;
        if (offset == 0) {
            return;
        }
        in.seek(table.pctab + offset);
        int value = NONE;
        long end = 0;
        for (boolean first = true; end < CodeTable.SIZE_LIMIT; first = false) {
            int zigzag = (int) in.uleb();
            if (zigzag == 0 && !first) {
                return;
            }
            value += zigzag >>> 1 ^ -(zigzag & 1);
            long length = (in.uleb() & 0xffff_ffffL) * table.quantum;
            if (length > 0) {
                end = Math.min(end + length, CodeTable.SIZE_LIMIT);
                add((int) end, value);
            }
        }
    }

    /** Returns how much code the table covers. */
    int size() {
        return count == 0 ? 0 : ends[count - 1];
    }

    /** Returns the run that holds an offset. Past the last there is one more, with no value and no end. */
    int runAt(int offset) {
        int found = Arrays.binarySearch(ends, 0, count, offset);
        return found >= 0 ? found + 1 : ~found;
    }

    int end(int run) {
        return run < count ? ends[run] : Integer.MAX_VALUE;
    }

    int value(int run) {
        return run < count ? values[run] : NONE;
    }

    int valueAt(int offset) {
        return value(runAt(offset));
    }

    private void add(int end, int value) {
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, count * 2);
            values = Arrays.copyOf(values, count * 2);
        }
        ends[count] = end;
        values[count++] = value;
    }
}

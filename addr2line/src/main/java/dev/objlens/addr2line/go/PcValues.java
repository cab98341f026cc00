package dev.objlens.addr2line.go;

import dev.objlens.common.bytes.ByteReader;
import java.util.Arrays;

/** One of a function's pc-value tables, decoded: runs of code, each with a file, a line, an inlined call or a frame size. */
final class PcValues {
    static final int NONE = -1;
    /** About what each run takes on the heap, as it grows and as a row is made of it. */
    private static final long RUN_COST = 512;

    private int[] ends = new int[64];
    private int[] values = new int[64];
    private int count;

    /** Decodes the table at an offset in {@code pctab}, where 0 is none, for up to {@code room} bytes of code. */
    void decode(Pclntab table, long offset, int room, ByteReader in) {
        count = 0;
        if (offset == 0) {
            return;
        }
        in.seek(table.pctab + offset);
        try {
            decode(table, room, in);
        } finally {
            table.guard.spend(in.position() - table.pctab - offset);
        }
    }

    private void decode(Pclntab table, int room, ByteReader in) {
        int value = NONE;
        long end = 0;
        for (boolean first = true; end < room; first = false) {
            int zigzag = (int) in.uleb();
            if (zigzag == 0 && !first) {
                return;
            }
            // Zigzag encoding keeps the sign in the lowest bit.
            value += zigzag >>> 1 ^ -(zigzag & 1);
            long length = (in.uleb() & 0xffff_ffffL) * table.quantum;
            if (length > 0) {
                end = Math.min(end + length, room);
                add((int) end, value, in);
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

    private void add(int end, int value, ByteReader in) {
        if (count == ends.length) {
            in.bytes().requireMemory("a function's lines", count * RUN_COST);
            ends = Arrays.copyOf(ends, count * 2);
            values = Arrays.copyOf(values, count * 2);
        }
        ends[count] = end;
        values[count++] = value;
    }
}

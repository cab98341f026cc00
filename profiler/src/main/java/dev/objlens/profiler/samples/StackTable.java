package dev.objlens.profiler.samples;

import java.util.Arrays;

/** Distinct sequences of numbers, each under a tag and with two sums. They lie end to end, at four bytes a number. */
public final class StackTable {
    private int[] items = new int[1 << 12];
    private int[] starts = new int[257];
    private int[] tags = new int[256];
    private long[] sums = new long[512];

    /** Open addressing: a hash in the upper half, a row plus one in the lower. */
    private long[] slots = new long[512];

    private int rows;

    /** Adds to the sums of a sequence. */
    public void add(int tag, int[] sequence, int length, long count, long period) {
        long mixed = tag + 1L;
        for (int i = 0; i < length; i++) {
            mixed = (mixed + sequence[i]) * 0x9e37_79b9_7f4a_7c15L + 1;
        }
        int hash = (int) (((mixed ^ mixed >>> 29) * 0x9e37_79b9_7f4a_7c15L) >>> 32);
        int mask = slots.length - 1;
        int slot = hash & mask;
        int row;
        while ((row = (int) slots[slot] - 1) >= 0
                && !((int) (slots[slot] >>> 32) == hash && is(row, tag, sequence, length))) {
            slot = (slot + 1) & mask;
        }
        if (row < 0) {
            row = rows;
            slots[slot] = (long) hash << 32 | (row + 1L);
            append(tag, sequence, length);
        }
        sums[2 * row] += count;
        sums[2 * row + 1] += period;
    }

    public int rows() {
        return rows;
    }

    public int tag(int row) {
        return tags[row];
    }

    public int length(int row) {
        return starts[row + 1] - starts[row];
    }

    public int item(int row, int index) {
        return items[starts[row] + index];
    }

    public long count(int row) {
        return sums[2 * row];
    }

    public long period(int row) {
        return sums[2 * row + 1];
    }

    /** Returns the first index at which two rows' sequences differ, or -1. */
    public int mismatch(int a, int b) {
        return Arrays.mismatch(items, starts[a], starts[a + 1], items, starts[b], starts[b + 1]);
    }

    private boolean is(int row, int tag, int[] sequence, int length) {
        return tags[row] == tag && Arrays.equals(items, starts[row], starts[row + 1], sequence, 0, length);
    }

    private void append(int tag, int[] sequence, int length) {
        int used = starts[rows];
        if (length > items.length - used) {
            long wanted = (used + (long) length) * 3 / 2;
            if (wanted >= Integer.MAX_VALUE) {
                throw new OutOfMemoryError("the distinct stacks have more than a billion frames");
            }
            items = Arrays.copyOf(items, (int) wanted);
        }
        System.arraycopy(sequence, 0, items, used, length);
        tags[rows] = tag;
        starts[++rows] = used + length;
        if (rows == tags.length) {
            grow();
        }
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * rows + 1);
        tags = Arrays.copyOf(tags, 2 * rows);
        sums = Arrays.copyOf(sums, 4 * rows);
        long[] old = slots;
        slots = new long[4 * rows];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }
}

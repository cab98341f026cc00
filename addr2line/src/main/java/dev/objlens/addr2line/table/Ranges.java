package dev.objlens.addr2line.table;

import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/** A growing list of address ranges, each with a number. */
public final class Ranges {
    long[] starts;
    long[] ends;
    int[] values;
    private int size;

    public Ranges() {
        this(8);
    }

    public Ranges(int capacity) {
        starts = new long[capacity];
        ends = new long[capacity];
        values = new int[capacity];
    }

    /** Adds the addresses from {@code start} to before {@code end}, unless there are none. */
    public void add(long start, long end, int value) {
        if (!UnsignedKeys.below(start, end)) {
            return;
        }
        if (size == starts.length) {
            grow();
        }
        starts[size] = start;
        ends[size] = end;
        values[size++] = value;
    }

    /** Returns the indexes by start; equal starts keep their order. */
    public int[] order() {
        return UnsignedKeys.order(starts, size);
    }

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    public long start(int index) {
        return starts[index];
    }

    public long end(int index) {
        return ends[index];
    }

    public int value(int index) {
        return values[index];
    }

    private void grow() {
        int capacity = size * 2 + 8;
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        values = Arrays.copyOf(values, capacity);
    }
}

package dev.objlens.common.util;

/** Sorting and searching parallel arrays by a column of unsigned keys, such as addresses. */
public final class UnsignedKeys {
    private static final int FEW = 48;

    private UnsignedKeys() {}

    /** Returns the indexes of the first {@code count} keys in ascending order; equal keys keep their order. */
    public static int[] order(long[] keys, int count) {
        int[] order = new int[count];
        long differing = 0;
        boolean sorted = true;
        for (int i = 1; i < count; i++) {
            order[i] = i;
            differing |= keys[i] ^ keys[0];
            sorted &= keys[i - 1] + Long.MIN_VALUE <= keys[i] + Long.MIN_VALUE;
        }
        if (sorted) {
            return order;
        }
        if (count <= FEW) {
            insertionSort(keys, order);
            return order;
        }
        // A radix sort needs no comparator, and passes over only the bits in which keys differ.
        int bits = count < 1 << 11 ? 8 : 12;
        int[] spare = new int[count];
        while (differing != 0) {
            int shift = Long.numberOfTrailingZeros(differing);
            distribute(keys, order, spare, shift, (1 << bits) - 1);
            int[] result = spare;
            spare = order;
            order = result;
            differing &= ~(((1L << bits) - 1) << shift);
        }
        return order;
    }

    /** Returns the last index below {@code count} whose key is at most {@code key}, or -1, in sorted keys. */
    public static int floor(long[] keys, int count, long key) {
        long signed = key + Long.MIN_VALUE;
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys[middle] + Long.MIN_VALUE <= signed) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** Tells whether {@code a} is less than {@code b}, both unsigned. */
    public static boolean below(long a, long b) {
        return a + Long.MIN_VALUE < b + Long.MIN_VALUE;
    }

    private static void insertionSort(long[] keys, int[] order) {
        for (int i = 1; i < order.length; i++) {
            int at = i;
            for (; at > 0 && below(keys[i], keys[order[at - 1]]); at--) {
                order[at] = order[at - 1];
            }
            order[at] = i;
        }
    }

    private static void distribute(long[] keys, int[] from, int[] to, int shift, int mask) {
        int[] starts = new int[mask + 2];
        for (int i = 0; i < from.length; i++) {
            starts[((int) (keys[i] >>> shift) & mask) + 1]++;
        }
        for (int digit = 0; digit < mask; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int index : from) {
            to[starts[(int) (keys[index] >>> shift) & mask]++] = index;
        }
    }
}

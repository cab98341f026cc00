package dev.objlens.addr2line.table;

/**
 * The arithmetic of a {@link CodeTable}'s words: a header, then buckets, rows and scopes, each from a word boundary. A
 * <em>layout</em> holds in its byte {@code n} the bit at which field {@code n} of a record starts, and in its top byte
 * the record's width.
 */
final class Packing {
    static final int HEADER_WORDS = 4;

    private Packing() {}

    static int width(long largest) {
        return Long.SIZE - Long.numberOfLeadingZeros(largest);
    }

    /** Gives a bucket two to four rows on average. */
    static int bucketShift(int size, int rows) {
        return width(size / rows) + 1;
    }

    static int bucketCount(int size, int rows) {
        return ((size - 1) >>> bucketShift(size, rows)) + 1;
    }

    static int rowsAt(int size, int rows) {
        return HEADER_WORDS + wordsFor((long) bucketCount(size, rows) * width(rows));
    }

    /** Returns the word that follows records. */
    static int after(int at, int records, long layout) {
        return at + wordsFor(records * (layout >>> 56));
    }

    static long field(long[] words, int at, long layout, int record, int field) {
        int from = (int) (layout >>> (8 * field)) & 0xff;
        int to = (int) (layout >>> (8 * field + 8)) & 0xff;
        return read(words, (long) at * Long.SIZE + record * (layout >>> 56) + from, to - from);
    }

    static long head(long[] words, int at, long layout, int record) {
        return read(words, (long) at * Long.SIZE + record * (layout >>> 56));
    }

    static long read(long[] words, long bit, int width) {
        return read(words, bit) & ~(-1L << width);
    }

    /** Reads without a branch, for which the array has two spare words at its end. */
    private static long read(long[] words, long bit) {
        int index = (int) (bit >>> 6);
        return words[index] >>> bit | words[index + 1] << 1 << ~bit;
    }

    static void write(long[] words, long bit, long value) {
        int index = (int) (bit >>> 6);
        int shift = (int) bit & 63;
        words[index] |= value << shift;
        words[index + 1] |= value >>> 1 >>> (63 - shift);
    }

    private static int wordsFor(long bits) {
        return (int) ((bits + 63) >>> 6);
    }
}

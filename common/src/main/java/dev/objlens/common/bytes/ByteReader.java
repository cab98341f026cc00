package dev.objlens.common.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A cursor over {@link Bytes}. It reads from a window copied to the heap, because a JVM that has just started reads an
 * array several times faster than a memory segment. The window grows while reading is sequential.
 */
public final class ByteReader {
    private static final int SMALLEST_WINDOW = 128;
    private static final int LARGEST_WINDOW = 8 << 10;
    private static final int STRING_LIMIT = 16 << 20;
    private static final int LEB_LIMIT = 32;

    private final Bytes bytes;
    private final boolean bigEndian;
    private long limit;
    private byte[] window = new byte[SMALLEST_WINDOW];
    private int windowSize = SMALLEST_WINDOW;
    private long windowStart;
    private int index;
    private int filled;

    ByteReader(Bytes bytes) {
        this.bytes = bytes;
        this.bigEndian = bytes.order() == ByteOrder.BIG_ENDIAN;
        this.limit = bytes.size();
    }

    public Bytes bytes() {
        return bytes;
    }

    public long position() {
        return windowStart + index;
    }

    public long remaining() {
        return limit - position();
    }

    public boolean hasRemaining() {
        return windowStart + index < limit;
    }

    /** Makes reading fail at {@code end}, which may lie before or after the previous limit. */
    public ByteReader limit(long end) {
        if (end < position() || end > bytes.size()) {
            throw error("a length reaches 0x" + Long.toHexString(end) + ", outside the data");
        }
        limit = end;
        filled = (int) Math.min(filled, end - windowStart);
        return this;
    }

    public void seek(long offset) {
        long within = offset - windowStart;
        if (within >= 0 && within <= filled) {
            index = (int) within;
        } else {
            leaveWindow(offset);
        }
    }

    /** Moves to an entry of the table that these bytes are. */
    public void seekEntry(String what, long entry, int entrySize) {
        if (entry < 0 || entry > limit || (entry + 1) * entrySize > limit) {
            throw bytes.error(0, what + " " + entry + " is not among the table's " + limit / entrySize);
        }
        seek(entry * entrySize);
    }

    public void skip(long count) {
        if (count >= 0 && count <= filled - index) {
            index += (int) count;
        } else if (count >= 0 && count <= remaining()) {
            leaveWindow(position() + count);
        } else {
            throw pastEnd(count);
        }
    }

    /** Skips to the next multiple of a power of two, or to the limit. */
    public void align(int alignment) {
        skip(Math.min(-position() & (alignment - 1), remaining()));
    }

    /** Has 35 bytes of bytecode, which is the most that C1 inlines. */
    public int u8() {
        int at = index;
        if (at >= filled) {
            return fillAndTake();
        }
        index = at + 1;
        return Byte.toUnsignedInt(window[at]);
    }

    private int fillAndTake() {
        fill(1);
        return window[index++] & 0xff;
    }

    /**
     * Lends the window to a loop that cannot afford a call per byte. The bytes from {@link #position} on lie from {@link
     * #windowIndex} to {@link #windowEnd}, until the reader is next used.
     */
    public byte[] window() {
        return window;
    }

    public int windowIndex() {
        return index;
    }

    public int windowEnd() {
        return filled;
    }

    public int u16() {
        if (filled - index < 2) {
            fill(2);
        }
        int first = window[index] & 0xff;
        int second = window[index + 1] & 0xff;
        index += 2;
        return bigEndian ? first << 8 | second : second << 8 | first;
    }

    public int s32() {
        if (filled - index < 4) {
            fill(4);
        }
        byte[] from = window;
        int at = index;
        index = at + 4;
        int value = (from[at] & 0xff) | (from[at + 1] & 0xff) << 8 | (from[at + 2] & 0xff) << 16 | from[at + 3] << 24;
        return bigEndian ? Integer.reverseBytes(value) : value;
    }

    public long u32() {
        return s32() & 0xffff_ffffL;
    }

    public long u64() {
        if (filled - index < 8) {
            fill(8);
        }
        long first = u32();
        long second = u32();
        return bigEndian ? first << 32 | second : second << 32 | first;
    }

    /** Reads an unsigned number of 0 to 8 bytes. */
    public long unsigned(int size) {
        return size == 4 ? u32() : size == 8 ? u64() : bytewise(size);
    }

    /** Reads a signed number of 1 to 8 bytes. */
    public long signed(int size) {
        int unused = Long.SIZE - Byte.SIZE * size;
        return unsigned(size) << unused >> unused;
    }

    public long uleb() {
        byte[] from = window;
        int at = index;
        // Nearly all numbers take one or two bytes, and lie within the window.
        if (at + 1 < filled) {
            int first = from[at];
            if (first >= 0) {
                index = at + 1;
                return first;
            }
            int second = from[at + 1];
            if (second >= 0) {
                index = at + 2;
                return (first & 0x7f) | second << 7;
            }
        }
        int first = u8();
        return first < 0x80 ? first : longLeb(first, false);
    }

    public long sleb() {
        int first = u8();
        return first < 0x80 ? first << 25 >> 25 : longLeb(first, true);
    }

    public byte[] array(long length) {
        long start = position();
        skip(length);
        return bytes.toArray(start, length);
    }

    /** Reads a NUL-terminated UTF-8 string. */
    public String string() {
        return new String(stringBytes(), UTF_8);
    }

    /** Reads a NUL-terminated string's bytes, without the NUL. */
    public byte[] stringBytes() {
        int end = stringEndInWindow();
        if (end < filled) {
            byte[] text = Arrays.copyOfRange(window, index, end);
            index = end + 1;
            return text;
        }
        ByteSink text = new ByteSink(4 * SMALLEST_WINDOW);
        stringTo(text);
        return text.toByteArray();
    }

    /** Reads a field of fixed length that holds a string, NUL-terminated if it is shorter. */
    public String paddedString(int length) {
        byte[] field = array(length);
        int end = 0;
        while (end < length && field[end] != 0) {
            end++;
        }
        return new String(field, 0, end, UTF_8);
    }

    /** Appends a NUL-terminated string's bytes, without the NUL. */
    public void stringTo(ByteSink out) {
        for (long start = position(); ; checkString(start)) {
            int end = stringEndInWindow();
            out.put(window, index, end - index);
            index = end;
            if (end < filled) {
                index++;
                return;
            }
        }
    }

    public void skipString() {
        long start = position();
        do {
            checkString(start);
            index = stringEndInWindow();
        } while (index == filled);
        index++;
    }

    /** Returns the exception that reports a fault at the current position. */
    public FormatException error(String cause) {
        return bytes.error(position(), cause);
    }

    private void checkString(long start) {
        if (position() - start > STRING_LIMIT) {
            throw bytes.error(start, "a string is longer than the limit of 16 MiB");
        }
    }

    private int stringEndInWindow() {
        if (index >= filled) {
            if (!hasRemaining()) {
                throw error("a string runs past the end");
            }
            fill(1);
        }
        byte[] from = window;
        int stop = filled;
        int end = index;
        while (end < stop && from[end] != 0) {
            end++;
        }
        return end;
    }

    private long bytewise(int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            long next = u8();
            value = bigEndian ? value << 8 | next : value | next << (8 * i);
        }
        return value;
    }

    private long longLeb(int first, boolean signed) {
        long value = first & 0x7f;
        int shift = 7;
        int next;
        do {
            next = u8();
            // Assemblers pad numbers with further bytes, which add no bits.
            if (shift < Long.SIZE) {
                value |= (long) (next & 0x7f) << shift;
            } else if (shift >= 7 * LEB_LIMIT) {
                throw error("a LEB128 number is longer than the limit of " + LEB_LIMIT + " bytes");
            }
            shift += 7;
        } while (next >= 0x80);
        return signed && shift < Long.SIZE && (next & 0x40) != 0 ? value | -1L << shift : value;
    }

    private void leaveWindow(long offset) {
        if (offset < 0 || offset > limit) {
            throw bytes.error(offset, "this offset is past the end at 0x" + Long.toHexString(limit));
        }
        long ahead = offset - windowStart - filled;
        if (ahead < 0 || ahead > LARGEST_WINDOW) {
            windowSize = SMALLEST_WINDOW;
        }
        windowStart = offset;
        index = 0;
        filled = 0;
    }

    private void fill(int needed) {
        long start = position();
        if (limit - start < needed) {
            throw pastEnd(needed);
        }
        if (window.length < windowSize) {
            window = new byte[windowSize];
        }
        int count = (int) Math.min(windowSize, limit - start);
        windowStart = start;
        index = 0;
        filled = 0;
        bytes.copyTo(start, window, 0, count);
        filled = count;
        windowSize = Math.min(windowSize * 8, LARGEST_WINDOW);
    }

    private FormatException pastEnd(long length) {
        return error("a field of " + Long.toUnsignedString(length) + " bytes runs past the end");
    }
}

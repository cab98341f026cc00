package dev.objlens.common.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing buffer in which output is built, so that names need not become strings. */
public final class ByteSink {
    private static final byte[] LOWER_DIGITS = "0123456789abcdef".getBytes(UTF_8);
    private static final byte[] UPPER_DIGITS = "0123456789ABCDEF".getBytes(UTF_8);

    private static final long BILLION = 1_000_000_000;

    private byte[] buffer;
    private int size;

    public ByteSink() {
        this(64);
    }

    public ByteSink(int capacity) {
        buffer = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** Drops all but the first bytes. */
    public void truncate(int newSize) {
        size = newSize;
    }

    /** Returns the buffer itself, valid up to {@link #size} and until the next append. */
    public byte[] array() {
        return buffer;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, size);
    }

    public ByteSink put(int byteValue) {
        reserve(1);
        buffer[size++] = (byte) byteValue;
        return this;
    }

    public ByteSink put(char first, char second) {
        reserve(2);
        buffer[size++] = (byte) first;
        buffer[size++] = (byte) second;
        return this;
    }

    public ByteSink put(byte[] source) {
        return put(source, 0, source.length);
    }

    public ByteSink put(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, buffer, size, length);
        size += length;
        return this;
    }

    /** Appends text known to be ASCII, such as a literal. */
    @SuppressWarnings("deprecation") // The only copy out of a string that allocates nothing.
    public ByteSink ascii(String text) {
        int length = text.length();
        reserve(length);
        text.getBytes(0, length, buffer, size);
        size += length;
        return this;
    }

    /** Appends any text as UTF-8. */
    public ByteSink text(String text) {
        return put(text.getBytes(UTF_8));
    }

    public ByteSink decimal(long value) {
        if (value < 0) {
            put('-');
        }
        return unsignedDecimal(value < 0 ? -value : value);
    }

    public ByteSink unsignedDecimal(long value) {
        return value >= 0 && value < 10 ? put('0' + (int) value) : severalDigits(value);
    }

    /** Appends the low bytes of a number, least significant first. */
    public ByteSink littleEndian(long value, int length) {
        for (int i = 0; i < length; i++) {
            put((int) (value >>> (Byte.SIZE * i)));
        }
        return this;
    }

    public ByteSink uleb(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            put((int) rest | 0x80);
        }
        return put((int) rest);
    }

    /** Appends lower-case hex digits, padded with zeros to a least number of them, without a prefix. */
    public ByteSink hex(long value, int leastDigits) {
        return hex(value, leastDigits, LOWER_DIGITS);
    }

    public ByteSink upperHex(long value, int leastDigits) {
        return hex(value, leastDigits, UPPER_DIGITS);
    }

    @Override
    public String toString() {
        return new String(buffer, 0, size, UTF_8);
    }

    /** The loops are not counted ones, which the JIT would unroll at length in every caller. */
    private ByteSink severalDigits(long value) {
        if (value >>> 32 != 0) {
            long billions = (value >>> 1) / (BILLION / 2);
            return unsignedDecimal(billions).digits(value - billions * BILLION, 9);
        }
        int count = 2;
        for (long power = 100; power <= value; power *= 10) {
            count++;
        }
        return digits(value, count);
    }

    /** Takes a value of 32 bits. The JVM's first compiler does not turn a division into a multiplication by itself. */
    private ByteSink digits(long value, int count) {
        reserve(count);
        byte[] target = buffer;
        int start = size;
        size += count;
        long rest = value;
        for (int at = size; at != start; ) {
            long tens = (rest * 0xcccc_cccdL) >>> 35;
            target[--at] = (byte) ('0' + (rest - tens * 10));
            rest = tens;
        }
        return this;
    }

    private ByteSink hex(long value, int leastDigits, byte[] alphabet) {
        int digits = Math.max(leastDigits, hexDigits(value));
        reserve(digits);
        byte[] target = buffer;
        int start = size;
        int at = start + digits;
        size = at;
        long rest = value;
        for (; rest >>> 4 != 0; rest >>>= 8) {
            target[--at] = alphabet[(int) rest & 0xf];
            target[--at] = alphabet[((int) rest >> 4) & 0xf];
        }
        for (; at != start; rest = 0) {
            target[--at] = alphabet[(int) rest];
        }
        return this;
    }

    /** The JVM's first compiler would call numberOfLeadingZeros, which branches more. */
    private static int hexDigits(long value) {
        int count = value >>> 32 == 0 ? 0 : 8;
        count += value >>> (4 * count + 16) == 0 ? 0 : 4;
        count += value >>> (4 * count + 8) == 0 ? 0 : 2;
        return count + (value >>> (4 * count + 4) == 0 ? 1 : 2);
    }

    private void reserve(int length) {
        if (length > buffer.length - size) {
            grow(length);
        }
    }

    private void grow(int length) {
        buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, length), buffer.length * 2));
    }
}

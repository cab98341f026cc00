package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/**
 * Decodes RFC 3492 as Rust uses it, with {@code _} for the delimiter. {@code java.net.IDN} will not do:
 * it folds case and stops at the length of a host name.
 */
final class Punycode {
    /** Decoding inserts into the middle, so its time is quadratic. */
    private static final int MAX_LENGTH = 4096;

    private static final int BASE = 36;
    private static final int T_MIN = 1;
    private static final int T_MAX = 26;
    private static final int SKEW = 38;
    private static final int DAMP = 700;

    private Punycode() {}

    /** Returns what decoding costs, in steps of a printer, and refuses a length past the limit. */
    static int steps(int length) {
        if (length > MAX_LENGTH) {
            throw Refusal.INSTANCE;
        }
        return length * length / 64;
    }

    static void decode(byte[] text, int start, int end, ByteSink out) {
        int at = end;
        while (at > start && text[at - 1] != '_') {
            at--;
        }
        int[] points = new int[end - start];
        int count = 0;
        for (int i = start; i < at - 1; i++) {
            points[count++] = text[i] & 0x7f;
        }
        long codePoint = 0x80;
        long index = 0;
        int bias = 72;
        for (boolean first = true; at < end; first = false) {
            long delta = 0;
            long weight = 1;
            for (int k = BASE; ; k += BASE) {
                if (at == end || weight > Integer.MAX_VALUE) {
                    throw Refusal.INSTANCE;
                }
                int digit = digit(text[at++]);
                delta += digit * weight;
                int threshold = Math.clamp((long) k - bias, T_MIN, T_MAX);
                if (digit < threshold) {
                    break;
                }
                weight *= BASE - threshold;
            }
            count++;
            bias = adapt(delta / (first ? DAMP : 2), count);
            codePoint += (index + delta) / count;
            int slot = (int) ((index + delta) % count);
            if (!Utf8.isScalar(codePoint)) {
                throw Refusal.INSTANCE;
            }
            System.arraycopy(points, slot, points, slot + 1, count - 1 - slot);
            points[slot] = (int) codePoint;
            index = slot + 1L;
        }
        for (int i = 0; i < count; i++) {
            Utf8.put(out, points[i]);
        }
    }

    private static int digit(int c) {
        if (Cursor.isLower(c)) {
            return c - 'a';
        }
        if (Cursor.isDigit(c)) {
            return c - '0' + 26;
        }
        throw Refusal.INSTANCE;
    }

    private static int adapt(long dampedDelta, int count) {
        long delta = dampedDelta + dampedDelta / count;
        int k = 0;
        while (delta > (BASE - T_MIN) * T_MAX / 2) {
            delta /= BASE - T_MIN;
            k += BASE;
        }
        return k + (int) ((BASE - T_MIN + 1) * delta / (delta + SKEW));
    }
}

package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/**
 * Rust's legacy mangling: an Itanium nested name whose last part is {@code h} and 16 hexadecimal digits,
 * with punctuation escaped as in {@code $LT$}.
 */
final class RustLegacy {
    private static final int PREFIX_LENGTH = "_ZN".length();
    private static final int HASH_LENGTH = "17h0123456789abcdef".length();

    /** Pairs of letters, each followed by the character that it stands for. */
    private static final String ESCAPES = "SP@BP*RF&LT<GT>LP(RP)";

    private RustLegacy() {}

    /** Whether the name, which starts with {@code _ZN}, is Rust's. If so the cursor is left at its suffix. */
    static boolean matches(Cursor in) {
        byte[] text = in.text;
        int at = PREFIX_LENGTH;
        int last = at;
        while (text[at] <= '9' && text[at] > '0') {
            last = at;
            int length = 0;
            while (text[at] <= '9' && text[at] >= '0' && length <= in.end) {
                length = length * 10 + text[at++] - '0';
            }
            if (length >= in.end - at) {
                return false;
            }
            at += length;
        }
        in.position = at + 1;
        return at - last == HASH_LENGTH
                && last > PREFIX_LENGTH
                && text[at] == 'E'
                && (at + 1 == in.end || text[at + 1] == '.' || text[at + 1] == '@')
                && isHash(text, last + 2, at);
    }

    private static boolean isHash(byte[] text, int start, int end) {
        for (int i = start + 1; i < end; i++) {
            if (Cursor.hexValue(text[i]) < 0) {
                return false;
            }
        }
        return text[start] == 'h';
    }

    /** Prints the path of a name that {@link #matches} has just accepted, without the hash. */
    static void print(Cursor in, ByteSink out) {
        int suffix = in.position;
        in.position = PREFIX_LENGTH;
        while (in.position < suffix - 1 - HASH_LENGTH) {
            if (in.position > PREFIX_LENGTH) {
                out.put(':', ':');
            }
            int start = in.skip(in.number());
            part(in.text, start, in.position, out);
        }
        in.position = suffix;
    }

    private static void part(byte[] text, int start, int end, ByteSink out) {
        // An underscore keeps a part from starting with an escape.
        int plain = text[start] == '_' && text[start + 1] == '$' ? start + 1 : start;
        int at = plain;
        while (at < end) {
            int c = text[at];
            if (c == '$') {
                out.put(text, plain, at - plain);
                plain = at;
                at = escape(text, at, end, out);
                if (at < 0) {
                    break;
                }
                plain = at;
            } else if (c == '.' && at + 1 < end && text[at + 1] == '.') {
                out.put(text, plain, at - plain);
                out.put(':', ':');
                at += 2;
                plain = at;
            } else {
                at++;
            }
        }
        out.put(text, plain, end - plain);
    }

    /** Decodes the escape at {@code start} and returns its end, or -1 if there is none. */
    private static int escape(byte[] text, int start, int end, ByteSink out) {
        int close = start + 1;
        while (close < end && text[close] != '$') {
            close++;
        }
        int codePoint = close < end ? decode(text, start + 1, close - start - 1) : -1;
        if (!Utf8.isScalar(codePoint) || Character.isISOControl(codePoint)) {
            return -1;
        }
        Utf8.put(out, codePoint);
        return close + 1;
    }

    private static int decode(byte[] text, int start, int length) {
        if (text[start] == 'u' && length <= 7) {
            int value = 0;
            for (int i = 1; i < length; i++) {
                value = value << 4 | Cursor.hexValue(text[start + i]);
            }
            return value;
        }
        for (int i = 0; length == 2 && i < ESCAPES.length(); i += 3) {
            if (text[start] == ESCAPES.charAt(i) && text[start + 1] == ESCAPES.charAt(i + 1)) {
                return ESCAPES.charAt(i + 2);
            }
        }
        return length == 1 && text[start] == 'C' ? ',' : -1;
    }
}

package dev.objlens.backtrace.report;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.text.Hex;

/** How a logger has kept a report of many lines on one line of its log. */
public enum Escaping {
    /** It has not. */
    NONE,
    /** In a quoted string, as JSON and logfmt do: {@code \n}. */
    QUOTED,
    /** With control characters in octal, as rsyslog does: {@code #012}. */
    SYSLOG;

    private static final String ESCAPE_LETTERS = "nrt\"\\/";
    private static final String ESCAPED_CHARACTERS = "\n\r\t\"\\/";
    private static final int UNICODE_LENGTH = 6;
    private static final int OCTAL_LENGTH = 4;

    /** Returns the kind of the first escaped line feed in a line of a log. */
    static Escaping of(byte[] bytes, int start, int end) {
        boolean afterQuote = false;
        for (int at = start; at < end; at++) {
            byte next = bytes[at];
            if (next == '"') {
                afterQuote = true;
            } else if (next == '#' && SYSLOG.characterAt(bytes, at, end) == '\n') {
                return SYSLOG;
            } else if (next == '\\' && afterQuote) {
                int character = QUOTED.characterAt(bytes, at, end);
                if (character != '\\' && endsDrive(bytes, start, at)) {
                    return NONE;
                }
                if (character == '\n') {
                    return QUOTED;
                }
                at++;
            }
        }
        return NONE;
    }

    /** Returns the ASCII character for which an escape sequence at a position stands, or -1 if none starts there. */
    int characterAt(byte[] bytes, int at, int end) {
        if (this == QUOTED && bytes[at] == '\\' && at + 1 < end) {
            if (bytes[at + 1] == 'u') {
                return number(bytes, at + 2, at + UNICODE_LENGTH, end, 16, 0x80);
            }
            int index = ESCAPE_LETTERS.indexOf(bytes[at + 1]);
            return index < 0 ? -1 : ESCAPED_CHARACTERS.charAt(index);
        }
        if (this == SYSLOG && bytes[at] == '#') {
            int character = number(bytes, at + 1, at + OCTAL_LENGTH, end, 8, ' ');
            boolean isUsual = character == '\n' || character == '\r' || character == '\t' || character == '\033';
            return isUsual && !startsFrame(bytes, at + OCTAL_LENGTH, end) ? character : -1;
        }
        return -1;
    }

    /** Returns the length of the sequence that {@link #characterAt} has found. */
    int lengthAt(byte[] bytes, int at) {
        return this == SYSLOG ? OCTAL_LENGTH : bytes[at + 1] == 'u' ? UNICODE_LENGTH : 2;
    }

    /** Appends text so that it stays within the log's line and string. */
    public void append(ByteSink out, byte[] text, int length) {
        for (int at = 0; at < length; at++) {
            int index = this == QUOTED && text[at] != '/' ? ESCAPED_CHARACTERS.indexOf(text[at]) : -1;
            if (index >= 0) {
                out.put('\\').put(ESCAPE_LETTERS.charAt(index));
            } else if (this == SYSLOG && text[at] == '\n') {
                out.ascii("#012");
            } else {
                out.put(text, at, 1);
            }
        }
    }

    /** The backslashes of {@code "C:\new\shop.dll"} are no escapes. */
    private static boolean endsDrive(byte[] bytes, int start, int at) {
        return at - start >= 3
                && bytes[at - 1] == ':'
                && Character.isLetter(bytes[at - 2])
                && !Character.isLetterOrDigit(bytes[at - 3]);
    }

    /** In {@code #012 0x4011d0} and {@code #012 pc 112d}, the digits number a frame. */
    private static boolean startsFrame(byte[] bytes, int at, int end) {
        return at + 3 < end
                && bytes[at] == ' '
                && ((bytes[at + 1] == '0' && bytes[at + 2] == 'x')
                        || (bytes[at + 1] == 'p' && bytes[at + 2] == 'c' && bytes[at + 3] == ' '));
    }

    /** Returns the number between two positions, or -1 unless it is well formed and below a limit. */
    private static int number(byte[] bytes, int from, int to, int end, int radix, int limit) {
        int value = 0;
        for (int at = from; at < to; at++) {
            int digit = at < end ? Hex.digit(bytes[at] & 0xff) : -1;
            if (digit < 0 || digit >= radix) {
                return -1;
            }
            value = value * radix + digit;
        }
        return value < limit ? value : -1;
    }
}

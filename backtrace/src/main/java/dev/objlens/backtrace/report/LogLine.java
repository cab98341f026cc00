package dev.objlens.backtrace.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.object.BuildId;
import dev.objlens.common.text.Hex;
import org.jspecify.annotations.Nullable;

/**
 * One line of a log, without its line end, trailing blanks and colours. Its text has one character for each byte, so a
 * position in it leads back to a byte of the log.
 */
public final class LogLine {
    private static final int ESCAPE = 0x1b;
    private static final int MOST_HEX_DIGITS = 16;
    private static final int MOST_DECIMAL_DIGITS = 18;

    final String text;
    /** Counts lines as the report had them. It runs ahead of {@link #number} where line feeds were escaped. */
    final long ordinal;

    private final long number;
    private final Escaping escaping;

    private final long offset;
    private final int length;

    /** For each character, its last byte's distance from the line's start; null if no escape sequence was removed. */
    private final int @Nullable [] bytePositions;

    /** Reads the bytes of a line with its line end, or of one of the lines that are escaped within a line. */
    LogLine(byte[] bytes, int start, int end, long offset, long number, long ordinal, Escaping escaping) {
        this.offset = offset;
        this.length = end - start;
        this.number = number;
        this.ordinal = ordinal;
        this.escaping = escaping;
        String raw = new String(bytes, start, length, ISO_8859_1);
        if (escaping == Escaping.NONE && raw.indexOf(ESCAPE) < 0) {
            text = raw.stripTrailing();
            bytePositions = null;
            return;
        }
        StringBuilder plain = new StringBuilder(length);
        int[] positions = new int[length];
        for (int at = start; at < end; ) {
            int escaped = escaping.characterAt(bytes, at, end);
            int character = escaped < 0 ? bytes[at] & 0xff : escaped;
            at += escaped < 0 ? 1 : escaping.lengthAt(bytes, at);
            int sequence = character == ESCAPE ? lengthAfterEscape(bytes, at, end) : 0;
            if (sequence == 0) {
                positions[plain.length()] = at - 1 - start;
                plain.append((char) character);
            }
            at += sequence;
        }
        text = plain.toString().stripTrailing();
        bytePositions = positions;
    }

    /** Returns the length of the terminal's control sequence, such as a colour, that starts at a byte; or 0. */
    public static int controlSequenceLength(byte[] bytes, int at, int end) {
        int rest = bytes[at] == ESCAPE ? lengthAfterEscape(bytes, at + 1, end) : 0;
        return rest == 0 ? 0 : 1 + rest;
    }

    private static int lengthAfterEscape(byte[] bytes, int at, int end) {
        if (at >= end || bytes[at] != '[') {
            return 0;
        }
        int last = at + 1;
        while (last < end && bytes[last] >= ' ' && bytes[last] < '@') {
            last++;
        }
        return last < end && bytes[last] >= '@' && bytes[last] <= '~' ? last + 1 - at : 0;
    }

    /** Returns how the line is escaped within a longer one. */
    public Escaping escaping() {
        return escaping;
    }

    /** Returns where the line starts in the log. */
    public long offset() {
        return offset;
    }

    /** Returns the line's number, counted from 1. */
    public long number() {
        return number;
    }

    /** Returns the number of its bytes, with the line end. */
    public int length() {
        return length;
    }

    /** Returns how many bytes of the line there are up to the end of its first {@code count} characters. */
    public int bytesUpTo(int count) {
        return bytePositions == null || count == 0 ? count : bytePositions[count - 1] + 1;
    }

    /** Tells whether the line has a text, which must be ASCII to be found. */
    public boolean contains(String part) {
        return text.contains(part);
    }

    /** Returns the character at a position, or 0 outside the line. */
    char at(int position) {
        return position >= 0 && position < text.length() ? text.charAt(position) : 0;
    }

    boolean has(String part, int position) {
        return text.startsWith(part, position);
    }

    boolean isEnd(int position) {
        return position >= text.length();
    }

    /** Tells whether a word can start at a position: after a blank, a log prefix's punctuation, or nothing. */
    boolean startsWord(int position) {
        return !Character.isLetterOrDigit(at(position - 1));
    }

    boolean isBlank(int position) {
        return at(position) == ' ' || at(position) == '\t';
    }

    boolean isDigit(int position) {
        return at(position) >= '0' && at(position) <= '9';
    }

    int afterBlanks(int position) {
        int end = position;
        while (isBlank(end)) {
            end++;
        }
        return end;
    }

    int beforeBlanks(int position) {
        int start = position;
        while (isBlank(start - 1)) {
            start--;
        }
        return start;
    }

    int wordStart(int end) {
        int start = end;
        while (start > 0 && !isBlank(start - 1)) {
            start--;
        }
        return start;
    }

    int wordEnd(int start) {
        int end = start;
        while (!isEnd(end) && !isBlank(end)) {
            end++;
        }
        return end;
    }

    /** Returns the end of the hex digits at a position, which is that position if there are none. */
    int afterHexDigits(int position) {
        return Hex.endOfDigits(text, position, text.length());
    }

    /** Returns the end of a number such as {@code 0x1f} at a position, or -1 if there is none that fits 64 bits. */
    int afterAddress(int position) {
        if (!has("0x", position)) {
            return -1;
        }
        int end = afterHexDigits(position + 2);
        return end > position + 2 && end <= position + 2 + MOST_HEX_DIGITS ? end : -1;
    }

    /** Returns the value of the number that {@link #afterAddress} has found. */
    long address(int position) {
        return hex(position + 2, afterHexDigits(position + 2));
    }

    long hex(int start, int end) {
        return Hex.parse(text, start, end);
    }

    /** Returns the end of a decimal number at a position, or -1 if there is none that fits 64 bits. */
    int afterDecimal(int position) {
        int end = position;
        while (isDigit(end)) {
            end++;
        }
        return end > position && end <= position + MOST_DECIMAL_DIGITS ? end : -1;
    }

    /** Returns the value of the number that {@link #afterDecimal} has found. */
    long decimal(int position) {
        return Long.parseLong(text, position, afterDecimal(position), 10);
    }

    /** Returns the start of the decimal number that ends at a position, or -1. */
    int decimalBefore(int end) {
        int start = end;
        while (isDigit(start - 1)) {
            start--;
        }
        return start < end && afterDecimal(start) == end ? start : -1;
    }

    /** Returns the build id whose hex digits start at a position, or null. */
    @Nullable
    BuildId buildId(int position) {
        int digits = afterHexDigits(position) - position;
        return digits > 0 && digits % 2 == 0 ? new BuildId(text.substring(position, position + digits)) : null;
    }

    /** Returns a part of the line, such as a path, decoded as UTF-8. */
    String part(int start, int end) {
        return decode(text.substring(start, end));
    }

    /** Decodes text that has one character for each byte as UTF-8. */
    static String decode(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    String rest(int start) {
        return part(Math.min(start, text.length()), text.length());
    }

    /**
     * Returns the position of a frame number such as {@code #12}, with a blank after it; or -1. A log's prefix may look
     * the same, as Docker's does, so of several it is the first that an address follows, or else the last.
     */
    int frameNumber() {
        int found = -1;
        for (int at = text.indexOf('#'); at >= 0; at = text.indexOf('#', at + 1)) {
            int end = afterDecimal(at + 1);
            if (end > 0 && isBlank(end)) {
                found = at;
                if (has("0x", afterBlanks(end)) || has("pc ", afterBlanks(end))) {
                    break;
                }
            }
        }
        return found;
    }
}

package dev.objlens.profiler.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Arrays;

/**
 * The lines of a text that are not blank, without the space around them. Unlike a {@code BufferedReader} it limits a
 * line's length, and makes no string unless asked.
 */
public final class TextLines {
    public static final int LINE_LIMIT = 8 << 20;

    private static final int BUFFER_SIZE = 32 << 10;

    private final Reader in;
    private char[] chars = new char[BUFFER_SIZE];
    private int filled;
    private int start;
    private int end;
    private int next;
    private long number;
    private boolean afterReturn;

    /** Reads UTF-8, or UTF-16 after its byte-order mark, which is what PowerShell's {@code >} writes. */
    public TextLines(InputStream stream) throws IOException {
        InputStream buffered = stream.markSupported() ? stream : new BufferedInputStream(stream);
        buffered.mark(2);
        boolean isUtf16 = isUtf16(buffered.readNBytes(2));
        buffered.reset();
        in = new InputStreamReader(buffered, isUtf16 ? UTF_16 : UTF_8);
        next = fill() && chars[0] == '\ufeff' ? 1 : 0;
    }

    public static boolean isUtf16(byte[] start) {
        return start.length >= 2 && ((start[0] == -1 && start[1] == -2) || (start[0] == -2 && start[1] == -1));
    }

    /** Returns some kilobytes of what is yet to come. */
    public String preview() {
        return new String(chars, next, filled - next);
    }

    /** Moves to the next line, and returns false at the end of the text. */
    public boolean next() throws IOException {
        while (next < filled || fill()) {
            int length = 0;
            do {
                length = lineEnd(next + length) - next;
            } while (next + length == filled && fill());
            start = next;
            end = start + length;
            number += afterReturn && length == 0 && chars[end] == '\n' ? 0 : 1;
            afterReturn = end < filled && chars[end] == '\r';
            next = Math.min(end + 1, filled);
            while (start < end && Character.isWhitespace(chars[start])) {
                start++;
            }
            while (start < end && Character.isWhitespace(chars[end - 1])) {
                end--;
            }
            if (start < end) {
                return true;
            }
        }
        return false;
    }

    /** Returns the number of the line, from 1. */
    public long number() {
        return number;
    }

    public String text() {
        return new String(chars, start, end - start);
    }

    /** Lends the array in which the line lies, from {@link #start} to {@link #end}. */
    public char[] chars() {
        return chars;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    private int lineEnd(int from) {
        char[] text = chars;
        int stop = filled;
        int at = from;
        while (at < stop && (text[at] > '\r' || (text[at] != '\n' && text[at] != '\r'))) {
            at++;
        }
        return at;
    }

    /** Moves the unread part to the front and reads on. */
    private boolean fill() throws IOException {
        if (next > 0) {
            filled -= next;
            System.arraycopy(chars, next, chars, 0, filled);
            next = 0;
        } else if (filled == LINE_LIMIT) {
            throw new IOException("line " + (number + 1) + " is longer than the limit of 8 Mi characters");
        } else if (filled == chars.length) {
            chars = Arrays.copyOf(chars, 2 * filled);
        }
        int count = in.read(chars, filled, chars.length - filled);
        filled += Math.max(count, 0);
        return count > 0;
    }
}

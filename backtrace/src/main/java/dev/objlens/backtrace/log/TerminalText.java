package dev.objlens.backtrace.log;

import dev.objlens.backtrace.report.LogLine;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.text.Characters;

/** Keeps foreign text from driving a terminal: each control character becomes a question mark. */
final class TerminalText {
    private static final byte DELETE = 0x7f;

    private TerminalText() {}

    /** Appends a log's own lines. Its colours and other control sequences are dropped. */
    static void appendLines(ByteSink out, byte[] text, int start, int end) {
        for (int at = start; at < end; ) {
            int sequence = LogLine.controlSequenceLength(text, at, end);
            if (sequence > 0) {
                at += sequence;
            } else if (text[at] == '\n' || text[at] == '\r') {
                // A lone CR would let the next text overwrite the line.
                boolean goesOn = text[at] == '\r' && at + 1 < end && (text[at + 1] == '\n' || text[at + 1] == '\r');
                out.put(goesOn ? '\r' : '\n');
                at++;
            } else {
                at += appendCharacter(out, text, at, end);
            }
        }
    }

    /** Appends a name, a path or a line of source. */
    static void appendWithinLine(ByteSink out, byte[] text) {
        int plain = 0;
        while (plain < text.length && text[plain] >= ' ' && text[plain] != DELETE) {
            plain++;
        }
        out.put(text, 0, plain);
        for (int at = plain; at < text.length; ) {
            at += appendCharacter(out, text, at, text.length);
        }
    }

    /** Returns the bytes taken. Some terminals also obey the C1 controls 80 to 9F, alone or in UTF-8 after C2. */
    private static int appendCharacter(ByteSink out, byte[] text, int at, int end) {
        int first = text[at] & 0xff;
        int expected = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc2 ? 2 : 1;
        int length = 1;
        while (length < expected && at + length < end && (text[at + length] & 0xc0) == 0x80) {
            length++;
        }
        boolean isControl = (first < ' ' && first != '\t')
                || (first >= DELETE && first < 0xc2)
                || length < expected
                || (length == 2 && Characters.isControl((first & 0x1f) << 6 | (text[at + 1] & 0x3f)))
                || (length == 3
                        && Characters.isControl(
                                (first & 0x0f) << 12 | (text[at + 1] & 0x3f) << 6 | (text[at + 2] & 0x3f)));
        if (isControl) {
            out.put('?');
        } else {
            out.put(text, at, length);
        }
        return length;
    }
}

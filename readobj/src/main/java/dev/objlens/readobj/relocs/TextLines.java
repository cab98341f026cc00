package dev.objlens.readobj.relocs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.GzipStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a log or a map, as people save them: plain or gzip, in UTF-8 or UTF-16, with any line ends and colours.
 * Each char of a line is one byte of UTF-8, which spares decoding what is never shown; {@link #decode} does that.
 */
final class TextLines {
    private static final int BLOCK = 32 << 10;
    private static final int LINE_LIMIT = 16 << 20;
    private static final char ESCAPE = 0x1b;
    /** What copying from a web page makes of spaces. */
    private static final String NO_BREAK_SPACE = "\u00c2\u00a0";

    private static final List<String> OTHER_ARCHIVES = List.of("\u00fd7zXZ", "(\u00b5/\u00fd", "PK\3\4", "BZh9");

    private TextLines() {}

    /** Passes on each line that is not empty. Returns whether the input starts like a binary file or an archive. */
    static boolean forEach(InputStream source, String name, Consumer<String> action) {
        try {
            InputStream in = new BufferedInputStream(source);
            in = peek(in).startsWith("\u001f\u008b") ? new BufferedInputStream(new GzipStream(in, BLOCK / 2)) : in;
            String start = peek(in);
            for (String magic : OTHER_ARCHIVES) {
                if (start.startsWith(magic)) {
                    throw new InputException(name, "is packed with something other than gzip; unpack it into a pipe");
                }
            }
            boolean wide = start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff");
            Reader utf16 = wide ? new InputStreamReader(in, UTF_16) : null;
            in.skipNBytes(start.startsWith("\u00ef\u00bb\u00bf") ? 3 : 0);
            byte[] buffer = new byte[BLOCK];
            StringBuilder rest = new StringBuilder();
            for (String block; (block = utf16 == null ? read(in, buffer) : read(utf16)) != null; ) {
                split(rest, block.indexOf('\r') < 0 ? block : block.replace('\r', '\n'), action);
                if (rest.length() > LINE_LIMIT) {
                    throw new InputException(name, "a line is longer than the limit of 16 MiB");
                }
            }
            split(rest, "\n", action);
            return (!wide && start.indexOf(0) >= 0) || start.startsWith("!<arch>") || start.startsWith("!<thin>");
        } catch (EOFException e) {
            throw new InputException(name, "the compressed data ends early");
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    static InputStream open(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new InputException(path, "is a directory");
        }
        // A channel's stream cannot tell what a pipe has waiting, which reading gzip asks.
        return Files.isRegularFile(path) || !Files.exists(path)
                ? Files.newInputStream(path)
                : new FileInputStream(path.toFile());
    }

    static String decode(String raw) {
        return new String(raw.getBytes(ISO_8859_1), UTF_8);
    }

    private static String encode(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String peek(InputStream in) throws IOException {
        in.mark(16);
        String start = new String(in.readNBytes(16), ISO_8859_1);
        in.reset();
        return start;
    }

    private static @Nullable String read(InputStream in, byte[] buffer) throws IOException {
        int length = in.read(buffer);
        return length < 0 ? null : new String(buffer, 0, length, ISO_8859_1);
    }

    private static @Nullable String read(Reader in) throws IOException {
        char[] buffer = new char[BLOCK / 16];
        int length = in.read(buffer, 0, buffer.length - 1);
        if (length > 0 && Character.isHighSurrogate(buffer[length - 1])) {
            buffer[length++] = (char) in.read();
        }
        return length < 0 ? null : encode(new String(buffer, 0, length));
    }

    /** Takes and leaves in {@code begun} the start of a line that a block does not end. */
    private static void split(StringBuilder begun, String block, Consumer<String> action) {
        boolean decorated = block.indexOf(ESCAPE) >= 0 || block.indexOf(NO_BREAK_SPACE.charAt(0)) >= 0;
        int start = 0;
        for (int end; (end = block.indexOf('\n', start)) >= 0; start = end + 1) {
            String line = block.substring(start, end);
            if (start == 0) {
                line = plain(begun.append(line).toString());
                begun.setLength(0);
            } else if (decorated) {
                line = plain(line);
            }
            // Text copied from a terminal is padded.
            line = line.stripTrailing();
            if (!line.isEmpty()) {
                action.accept(line);
            }
        }
        begun.append(block.substring(start));
    }

    private static String plain(String line) {
        return (line.indexOf(ESCAPE) < 0 ? line : withoutColour(line)).replace(NO_BREAK_SPACE, " ");
    }

    /** Drops each {@code ESC [ parameters letter}. */
    private static String withoutColour(String line) {
        StringBuilder plain = new StringBuilder(line.length());
        int done = 0;
        for (int at; (at = line.indexOf(ESCAPE + "[", done)) >= 0; ) {
            plain.append(line.substring(done, at));
            done = at + 2;
            while (done < line.length() && line.charAt(done) < '@') {
                done++;
            }
            done = Math.min(done + 1, line.length());
        }
        return done == 0 ? line : plain.append(line.substring(done)).toString();
    }
}

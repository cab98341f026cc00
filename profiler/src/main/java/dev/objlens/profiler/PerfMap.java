package dev.objlens.profiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.profiler.Location.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names of generated code: lines of "START SIZE NAME". The file is followed as its process writes more. */
final class PerfMap implements Source {
    private static final int SIZE_LIMIT = 1 << 30;

    private record Code(long start, String name) {}

    private final List<Path> places;
    private Overlay<Code> code = new Overlay<>();
    private @Nullable Missing failure;
    private @Nullable FileTime modified;
    private long size;

    /** The last whole line read and where it ends, by which a file that grew is told from one written anew. */
    private byte[] lastLine = {};

    private long consumed;

    /** Takes the places where the file may be; the first that exists counts. */
    PerfMap(List<Path> places) {
        this.places = places;
    }

    @Override
    public synchronized List<Location> resolve(Mapping mapping, long[] addresses) {
        refresh();
        if (failure != null) {
            return failure.resolve(mapping, addresses);
        }
        return Source.each(addresses, address -> {
            Code found = code.at(address);
            return found == null
                    ? Location.missing(address, mapping, Reason.NOT_COVERED)
                    : Location.named(address, mapping, found.name(), address - found.start());
        });
    }

    @Override
    public synchronized Coverage coverage() {
        refresh();
        return failure == null ? Coverage.GENERATED : failure.coverage();
    }

    private void refresh() {
        for (Path file : places) {
            if (Files.isRegularFile(file)) {
                try {
                    follow(file);
                    failure = null;
                } catch (IOException e) {
                    failure = new Missing(Reason.UNREADABLE, String.valueOf(new InputException(file, e).getMessage()));
                }
                return;
            }
        }
        if (modified == null) {
            failure = new Missing(Reason.NOT_FOUND, "generated code, and no perf map names it");
        }
    }

    private void follow(Path file) throws IOException {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        if (now.size() == size && now.lastModifiedTime().equals(modified)) {
            return;
        }
        if (now.size() >= SIZE_LIMIT) {
            throw new IOException("is larger than the limit of 1 GiB");
        }
        if (now.size() <= size || !readOn(file)) {
            code = new Overlay<>();
            consumed = 0;
            lastLine = new byte[0];
            readOn(file);
        }
        size = now.size();
        modified = now.lastModifiedTime();
    }

    /** Reads what was appended, and returns false if the file no longer holds what was read before. */
    private boolean readOn(Path file) throws IOException {
        byte[] added;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(consumed - lastLine.length);
            if (!Arrays.equals(in.readNBytes(lastLine.length), lastLine)) {
                return false;
            }
            added = in.readNBytes(SIZE_LIMIT);
        }
        int start = 0;
        int lastStart = 0;
        for (int at = 0; at < added.length; at++) {
            if (added[at] == '\n') {
                add(new String(added, start, at - start, UTF_8));
                lastStart = start;
                start = at + 1;
            }
        }
        // An unfinished line counts for now, and is read again.
        add(new String(added, start, added.length - start, UTF_8));
        if (start > 0) {
            lastLine = Arrays.copyOfRange(added, lastStart, start);
            consumed += start;
        }
        return true;
    }

    private void add(String text) {
        String line = text.replace('\t', ' ').strip();
        int first = line.indexOf(' ');
        String rest = line.substring(first + 1).stripLeading();
        int second = rest.indexOf(' ');
        if (second < 0) {
            return;
        }
        try {
            long start = hex(line.substring(0, first));
            long end = start + hex(rest.substring(0, second));
            if (Long.compareUnsigned(start, end) < 0) {
                code.put(start, end, new Code(start, rest.substring(second).strip()));
            }
        } catch (NumberFormatException e) {
            // Threads of some runtimes write over each other's lines; the others still hold.
        }
    }

    private static long hex(String number) {
        return Long.parseUnsignedLong(number.regionMatches(true, 0, "0x", 0, 2) ? number.substring(2) : number, 16);
    }
}

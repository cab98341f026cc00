package dev.objlens.profiler.command;

import dev.objlens.common.bytes.InputException;
import dev.objlens.profiler.AddressSpace;
import dev.objlens.profiler.perf.PerfData;
import dev.objlens.profiler.pprof.Pprof;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.text.TextStacks;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Tells the kinds of input apart by their first bytes. */
final class Inputs {
    private static final int LOOK_AHEAD = 256;
    private static final int BUFFER_SIZE = 64 << 10;

    private Inputs() {}

    /** Opens a file or a named pipe. */
    static InputStream open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new InputException(
                    file, Files.exists(file.resolve("data.0")) ? PerfData.IS_FOLDER : "is a directory");
        }
        // For its exceptions, which tell the cause apart from the name.
        file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
        return new FileInputStream(file.toFile());
    }

    /** Takes the ordinary file that the stream reads, if any, and the address space for stacks as text. */
    static Recording recognize(String name, InputStream stream, @Nullable Path file, Supplier<AddressSpace> space)
            throws IOException {
        InputStream in = new BufferedInputStream(stream, BUFFER_SIZE);
        byte[] start = peek(in);
        boolean isGzipped = start.length >= 2 && start[0] == 0x1f && start[1] == (byte) 0x8b;
        if (isGzipped) {
            in = new BufferedInputStream(gunzip(in), BUFFER_SIZE);
            start = peek(in);
        }
        if (start.length == 0) {
            throw new InputException(name, "is empty");
        }
        if (PerfData.recognizes(start)) {
            Instant written =
                    file == null ? null : Files.getLastModifiedTime(file).toInstant();
            return new PerfData(name, in, isGzipped ? null : file, written);
        }
        return TextStacks.recognizes(start) ? new TextStacks(name, in, start, space) : new Pprof(name, in);
    }

    private static InputStream gunzip(InputStream in) throws IOException {
        return new GZIPInputStream(in, BUFFER_SIZE) {
            // Were more promised, a buffer would read on, and drop what it already has if the stream is cut short.
            @Override
            public int available() {
                return 0;
            }
        };
    }

    private static byte[] peek(InputStream in) throws IOException {
        in.mark(LOOK_AHEAD);
        byte[] start = in.readNBytes(LOOK_AHEAD);
        in.reset();
        return start;
    }
}

package dev.objlens.backtrace.log;

import dev.objlens.backtrace.core.CoreDump;
import dev.objlens.backtrace.model.Backtrace;
import dev.objlens.backtrace.model.MissingModule;
import dev.objlens.backtrace.report.ReportScanner;
import dev.objlens.backtrace.resolve.Findings;
import dev.objlens.backtrace.resolve.PassageResolver;
import dev.objlens.backtrace.resolve.ResolverSettings;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.input.InputFile;
import dev.objlens.common.input.UnpackedStream;
import dev.objlens.common.text.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells a core dump from a log, and reads either. The command and the API share it. */
public final class CrashReader implements AutoCloseable {
    private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};
    private static final byte[] MINIDUMP_MAGIC = {'M', 'D', 'M', 'P', (byte) 0x93, (byte) 0xa7};
    private static final byte[] MACH_O_MAGIC = {(byte) 0xcf, (byte) 0xfa, (byte) 0xed, (byte) 0xfe};
    private static final byte[] UTF8_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final int HEADER_LENGTH = 64;

    private final ResolverSettings settings;
    private final PassageResolver resolver;

    /**
     * Opens the binaries that the user has named.
     *
     * @throws InputException if one of them cannot be read or is no binary
     */
    public CrashReader(ResolverSettings settings) {
        this.settings = settings;
        this.resolver = new PassageResolver(settings);
    }

    /** Reads a file or a pipe. A log is also printed, if there is a printer. */
    public void read(Path path, Findings findings, CrashListener listener, @Nullable LogPrinter printer) {
        try (InputStream in = InputFile.openUnpacked(path)) {
            read(path.toString(), Files.isRegularFile(path) ? path : null, in, findings, listener, printer);
        } catch (IOException e) {
            throw new InputException(path, e);
        }
    }

    /** Reads a stream, which stays open. */
    public void read(
            String name, InputStream in, Findings findings, CrashListener listener, @Nullable LogPrinter printer) {
        try {
            read(name, null, UnpackedStream.ifCompressed(in), findings, listener, printer);
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    private void read(
            String name,
            @Nullable Path file,
            InputStream in,
            Findings findings,
            CrashListener listener,
            @Nullable LogPrinter printer)
            throws IOException {
        byte[] start = readStart(in);
        InputStream whole = UnpackedStream.withPrefix(start, start.length, in);
        if (CoreDump.recognizes(start)) {
            Backtrace core = file != null
                    ? CoreDump.read(file, settings.symbolizer(), settings.binaries())
                    : CoreDump.read(name, whole, settings.symbolizer(), settings.binaries());
            deliver(core, findings, listener);
            return;
        }
        if (startsWith(start, ELF_MAGIC) || startsWith(start, MACH_O_MAGIC)) {
            throw new InputException(name, "is neither a crash report nor a Linux core dump; give a binary with -e");
        }
        if (startsWith(start, MINIDUMP_MAGIC)) {
            throw new InputException(name, "is a minidump, which objlens does not read");
        }
        if (printer != null && startsWith(start, UTF8_MARK)) {
            printer.text(UTF8_MARK, 0, UTF8_MARK.length);
        }
        ReportScanner scanner =
                new ReportScanner(settings.binaries(), problem -> listener.problem(name + ": " + problem));
        Path folder = file == null ? null : file.resolveSibling("");
        FileTime written = file == null ? null : Files.getLastModifiedTime(file);
        new LogReader(scanner, resolver.start(findings, folder, written), listener, printer)
                .read(TextInput.asUtf8(whole));
    }

    private static void deliver(Backtrace core, Findings findings, CrashListener listener) {
        listener.core(Objects.requireNonNull(core.process()));
        core.stacks().forEach(listener::stack);
        listener.caughtUp();
        core.problems().forEach(listener::problem);
        for (MissingModule missing : core.missing()) {
            findings.missing(missing.module(), missing.reason());
        }
    }

    /** Waits for no more than a log's first line. */
    private static byte[] readStart(InputStream in) throws IOException {
        byte[] start = new byte[HEADER_LENGTH];
        int length = 0;
        for (int next = in.read(); next >= 0; next = in.read()) {
            start[length++] = (byte) next;
            if (length == start.length || (next == '\n' && start[0] != ELF_MAGIC[0])) {
                break;
            }
        }
        return Arrays.copyOf(start, length);
    }

    private static boolean startsWith(byte[] start, byte[] magic) {
        return start.length >= magic.length && Arrays.equals(start, 0, magic.length, magic, 0, magic.length);
    }

    @Override
    public void close() {
        resolver.close();
    }
}

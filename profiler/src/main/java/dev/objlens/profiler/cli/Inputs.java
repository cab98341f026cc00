package dev.objlens.profiler.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.objlens.cli.CrashLogHint;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.core.CoreFile;
import dev.objlens.common.input.UnpackedStream;
import dev.objlens.common.text.TextInput;
import dev.objlens.common.text.TextLines;
import dev.objlens.profiler.AddressSpace;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.cli.Settings.Input;
import dev.objlens.profiler.gperftools.CpuProfile;
import dev.objlens.profiler.gperftools.HeapProfile;
import dev.objlens.profiler.perf.PerfData;
import dev.objlens.profiler.pprof.Pprof;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.text.PerfScript;
import dev.objlens.profiler.text.TextStacks;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the kinds of input apart by their first bytes. */
final class Inputs {
    private static final int LOOK_AHEAD = 256;
    private static final int BUFFER_SIZE = 64 << 10;
    private static final byte ESCAPE = 0x1b;
    private static final char NO_BREAK_SPACE = '\u00a0';

    private Inputs() {}

    static Recording recognize(Input input, InputStream stream, Settings settings, Resolver resolver)
            throws IOException {
        String name = input.name();
        InputStream unpacked = UnpackedStream.ifCompressed(stream);
        InputStream in = new BufferedInputStream(unpacked, BUFFER_SIZE);
        in.mark(LOOK_AHEAD);
        byte[] start = in.readNBytes(LOOK_AHEAD);
        in.reset();
        if (start.length == 0) {
            throw new InputException(name, "is empty");
        }
        Path file = input.path() != null && Files.isRegularFile(input.path()) ? input.path() : null;
        Instant written = file == null || settings.code.onlySymfs
                ? null
                : Files.getLastModifiedTime(file).toInstant();
        if (PerfData.recognizes(start)) {
            UnpackedStream outer = unpacked instanceof UnpackedStream packed ? packed : null;
            return new PerfData(name, in, file, written, outer, resolver, Resources.shared(), settings.heap);
        }
        if (CpuProfile.recognizes(start)) {
            return new CpuProfile(name, start, in, maps -> spaceOf(name, maps, written, settings), settings.heap);
        }
        if (isText(start)) {
            return recognizeText(name, TextLines.of(in), written, settings);
        }
        if (CoreFile.recognizes(start)) {
            throw new InputException(name, CrashLogHint.TEXT);
        }
        if (new String(start, ISO_8859_1).startsWith("\177ELF")) {
            throw new InputException(name, "is a binary and no profile; --symbols says where binaries are");
        }
        return new Pprof(name, in, settings.heap);
    }

    private static Recording recognizeText(String name, TextLines text, @Nullable Instant written, Settings settings)
            throws IOException {
        String preview = text.preview();
        if (preview.indexOf(ESCAPE) >= 0 || preview.indexOf(NO_BREAK_SPACE) >= 0) {
            // The text was copied from a terminal or a web page.
            text.withoutDecoration();
        }
        if (HeapProfile.recognizes(preview)) {
            return new HeapProfile(
                    name,
                    text,
                    maps -> spaceOf(name, maps, written, settings),
                    settings.tellsThreadsApart(),
                    settings.heap);
        }
        if (PerfScript.recognizes(preview)) {
            return new PerfScript(name, text, settings.heap);
        }
        Runnable refuseCrashLog = () -> {
            if (preview.lines().anyMatch(CrashLogHint::recognizes)) {
                throw new InputException(name, CrashLogHint.TEXT);
            }
        };
        Supplier<AddressSpace> space = () -> {
            if (!settings.code.hasMaps() && settings.code.pid == 0) {
                refuseCrashLog.run();
            }
            return settings.code.addressSpace();
        };
        return new TextStacks(name, text, space, refuseCrashLog);
    }

    private static AddressSpace spaceOf(String name, List<String> maps, @Nullable Instant written, Settings settings) {
        if (settings.code.hasMaps() || (maps.isEmpty() && settings.code.pid != 0)) {
            return settings.code.addressSpace();
        }
        if (maps.isEmpty()) {
            throw new InputException(name, "has no mappings at its end; --maps or --pid gives them");
        }
        return AddressSpace.ofMapsLines(name, maps, written);
    }

    private static boolean isText(byte[] start) {
        for (byte value : start) {
            if (value >= 0 && value < ' ' && value != '\t' && value != '\n' && value != '\r' && value != ESCAPE) {
                return TextInput.isUtf16(start);
            }
        }
        return true;
    }
}

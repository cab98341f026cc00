package dev.objlens.profiler.text;

import dev.objlens.addr2line.Frame;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.text.Hex;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.samples.NamedImages;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the frame lines of {@code perf script} into sites. One address may take several lines: one for each inlined
 * call, and under each its source line. Every distinct run of lines is parsed once.
 */
final class ScriptFrames {
    private static final String INLINED = "(inlined)";
    private static final String UNKNOWN = "[unknown]";
    private static final int RUN_BYTES = 250;
    private static final int INLINED_LIMIT = 1024;

    /** Some lines that belong to one address. */
    private static final class Run {
        final long address;
        final String module;

        /** The innermost first. */
        final List<Frame> frames;

        final boolean expectsCaller;

        /** The runs that are one line longer, by that line. */
        @Nullable
        Map<LineKey, Run> longer;

        int site = -1;

        Run(long address, String module, List<Frame> frames) {
            this.address = address;
            this.module = module;
            this.frames = frames;
            this.expectsCaller = frames.getLast().inlined() && frames.size() < INLINED_LIMIT;
        }
    }

    private final Sites sites;
    private final MemoryAccount heap;
    private final Map<LineKey, Run> singleLines = new HashMap<>();
    private final Map<String, Mapping> modules = new HashMap<>();
    private @Nullable Run current;

    ScriptFrames(Sites sites, MemoryAccount heap) {
        this.sites = sites;
        this.heap = heap;
    }

    /** Adds a line {@code ADDRESS SYMBOL+OFFSET (MODULE)}, and returns false if the line is not that. */
    boolean addFrame(LineKey line, Sample sample) {
        Run single = singleLines.get(line);
        if (single == null) {
            single = parseFrame(line.toString());
            if (single == null) {
                return false;
            }
            heap.take(RUN_BYTES + 2L * line.length(), "names");
            singleLines.put(line.copy(), single);
        }
        Run before = current;
        if (before == null || before.address != single.address || !before.expectsCaller) {
            finish(sample);
            current = single;
        } else if (!follow(before, line)) {
            List<Frame> frames = new ArrayList<>(before.frames);
            frames.addAll(single.frames);
            extend(before, line, new Run(single.address, single.module, frames));
        }
        return true;
    }

    /** Adds a line {@code FILE:LINE} to the last frame. perf prints other things where it has no line. */
    void addSourceLine(LineKey line) {
        Run before = current;
        if (before == null || before.frames.getLast().file() != null || follow(before, line)) {
            return;
        }
        String text = line.toString();
        boolean isInlined = text.endsWith(INLINED);
        text = text.substring(0, text.length() - (isInlined ? INLINED.length() : 0))
                .strip();
        int colon = text.lastIndexOf(':');
        int number = colon <= 0 ? 0 : (int) ScriptHeading.number(text, colon + 1, text.length(), 9);
        List<Frame> frames = new ArrayList<>(before.frames);
        Frame last = frames.removeLast();
        String file = number > 0 ? text.substring(0, colon) : null;
        frames.add(new Frame(last.function(), file, Math.max(number, 0), 0, 0, isInlined || last.inlined()));
        extend(before, line, new Run(before.address, before.module, frames));
    }

    /** Tells whether a frame has been added since the last {@link #finish}. */
    boolean isOpen() {
        return current != null;
    }

    /** Forgets the lines that are still open. */
    void discard() {
        current = null;
    }

    /** Gives a sample the site of the lines that are still open. */
    void finish(Sample sample) {
        Run run = current;
        current = null;
        if (run != null) {
            if (run.site < 0) {
                Frame only = run.frames.getFirst();
                boolean isUnnamed = run.frames.size() == 1 && only.function() == null && only.file() == null;
                run.site = sites.known(mappingOf(run.module), run.address, isUnnamed ? List.of() : run.frames);
            }
            sample.address = sample.depth == 0 ? run.address : sample.address;
            sample.push(run.site);
        }
    }

    private boolean follow(Run before, LineKey line) {
        current = before.longer == null ? null : before.longer.get(line);
        return current != null;
    }

    private void extend(Run before, LineKey line, Run run) {
        heap.take(RUN_BYTES + line.length() + (long) Long.BYTES * run.frames.size(), "names");
        if (before.longer == null) {
            before.longer = new HashMap<>(2);
        }
        before.longer.put(line.copy(), run);
        current = run;
    }

    /** The text does not say where a module was mapped, so it gets all addresses. */
    private @Nullable Mapping mappingOf(String module) {
        return module.isEmpty() || module.equals(UNKNOWN)
                ? null
                : modules.computeIfAbsent(module, _ -> Mapping.inPlace(0, -1, NamedImages.of(module)));
    }

    private static @Nullable Run parseFrame(String line) {
        int addressEnd = Hex.endOfDigits(line, 0, line.length());
        if (!Hex.isNumber(line, 0, addressEnd) || (addressEnd < line.length() && line.charAt(addressEnd) > ' ')) {
            return null;
        }
        int moduleStart = moduleStart(line);
        String module = moduleStart < line.length() ? line.substring(moduleStart + 1, line.length() - 1) : "";
        String symbol = line.substring(addressEnd, moduleStart).strip();
        int plus = symbol.lastIndexOf("+0x");
        symbol = plus > 0 && Hex.isNumber(symbol, plus + 1, symbol.length()) ? symbol.substring(0, plus) : symbol;
        boolean isInlined = line.endsWith(INLINED);
        Frame frame = new Frame(symbol.isEmpty() || symbol.equals(UNKNOWN) ? null : symbol, null, 0, 0, 0, isInlined);
        return new Run(Hex.parse(line, 0, addressEnd), isInlined ? "" : module, List.of(frame));
    }

    /** Returns where the last group in brackets starts, as in {@code f(int) (/a.out (deleted))}, or the line's length. */
    private static int moduleStart(String line) {
        int depth = 0;
        for (int at = line.length() - 1; at > 0 && line.endsWith(")"); at--) {
            depth += line.charAt(at) == ')' ? 1 : line.charAt(at) == '(' ? -1 : 0;
            if (depth == 0) {
                return line.charAt(at - 1) == ' ' ? at : line.length();
            }
        }
        return line.length();
    }
}

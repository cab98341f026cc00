package dev.objlens.profiler.cli.report;

import static dev.objlens.profiler.cli.report.TextTable.PERCENT_WIDTH;

import dev.objlens.addr2line.Frame;
import dev.objlens.cli.Console;
import dev.objlens.cli.Output;
import dev.objlens.common.demangle.Demangler;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.names.SampledFunction;
import dev.objlens.profiler.names.ShortPaths;
import dev.objlens.profiler.samples.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A function's source, each line with its self and total weight. As in pprof's {@code -list}, inlined code counts in the
 * total of the line that calls it.
 */
public final class SourceListing extends FunctionReport {
    /** Lines around a sampled one that are shown with it. */
    private static final int CONTEXT = 2;

    /** A longer run of lines without samples is left out. */
    private static final int GAP_LIMIT = 20;

    /** A C name, or the last part of a C++ or Rust name. Go's closures, such as {@code main.func1}, are left unchecked. */
    private static final Pattern OWN_NAME = Pattern.compile("(?:^|::)~?(\\w+)$");

    private static final int WEIGHT_WIDTH = 7;
    private static final int TAB_WIDTH = 4;

    /** The number, in the tallies, of the code that has no line. */
    private static final int NO_LINE = 0;

    /** For each file, the number of each of its sampled lines in the tallies. */
    private final Map<String, NavigableMap<Integer, Integer>> files = new LinkedHashMap<>();

    private final Map<String, Location> sampleOfFile = new HashMap<>();
    private final int[] @Nullable [] linesBySite;
    private final Tally self = new Tally();
    private final Tally total = new Tally();
    private int lineCount = 1;

    private SourceListing(View view, Selection selection, SampledFunction function) {
        super(view, selection, function);
        linesBySite = new int[view.sites().count()][];
        if (function.file() != null) {
            files.put(function.file(), new TreeMap<>());
        }
    }

    /** Writes the listing. A file that cannot be read is listed by its line numbers alone. */
    public static void write(
            View view, Selection selection, SampledFunction function, SourceFinder finder, Output out) {
        SourceListing listing = new SourceListing(view, selection, function);
        listing.sum();
        TextTable table = new TextTable(WEIGHT_WIDTH, PERCENT_WIDTH, WEIGHT_WIDTH + 1, PERCENT_WIDTH, WEIGHT_WIDTH);
        listing.addHeading(table);
        listing.files.forEach((file, lines) -> listing.addFile(table, file, lines, finder));
        if (listing.total.sum(NO_LINE) != 0) {
            table.addLine("");
            table.add(listing.cells(NO_LINE, "", "(code for which there is no line in the debug data)"));
        }
        table.writeTo(out);
    }

    @Override
    void add(int row, int depth, int frame, boolean ofBase) {
        int site = stacks.item(row, depth);
        int[] lines = linesBySite[site];
        if (lines == null) {
            lines = numberLines(site);
            linesBySite[site] = lines;
        }
        int line = lines[frame];
        total.add(line, row, selection.weight(row), ofBase);
        if (depth == 0 && frame == 0) {
            self.add(line, row, selection.weight(row), ofBase);
        }
    }

    private int[] numberLines(int site) {
        Location location = view.sites().location(site);
        List<Frame> frames = view.style().frames(location);
        int[] numbers = new int[Math.max(frames.size(), 1)];
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            if (isTheFunction(site, i) && frame.file() != null && frame.line() > 0) {
                String file = ShortPaths.normalize(frame.file());
                sampleOfFile.putIfAbsent(file, location);
                numbers[i] = files.computeIfAbsent(file, _ -> new TreeMap<>())
                        .computeIfAbsent(frame.line(), _ -> lineCount++);
            }
        }
        return numbers;
    }

    private void addFile(TextTable table, String file, NavigableMap<Integer, Integer> sampled, SourceFinder finder) {
        if (sampled.isEmpty()) {
            return;
        }
        TreeSet<Integer> anchors = new TreeSet<>(sampled.keySet());
        boolean isDeclaredHere = file.equals(function.file()) && function.line() > 0;
        if (isDeclaredHere) {
            anchors.add(function.line());
        }
        String binary = Objects.requireNonNull(sampleOfFile.get(file)).module();
        int declaration = isDeclaredHere ? function.line() : 0;
        List<String> text =
                finder.lines(new SourceFinder.Wanted(file, binary, sampled.lastKey(), declaration, ownName()));
        table.addLine("");
        table.add(List.of("Self", "%", "Total", "%", "Line", Console.printable(file)));
        if (text.isEmpty()) {
            for (var line : sampled.entrySet()) {
                table.add(cells(line.getValue(), line.getKey().toString(), ""));
            }
            return;
        }
        int next = isDeclaredHere ? anchors.first() : Math.max(anchors.first() - CONTEXT, 1);
        for (int anchor : anchors) {
            if (anchor - next > GAP_LIMIT) {
                table.add(List.of("", "", "", "", "...", ""));
                next = anchor - CONTEXT;
            }
            for (; next - CONTEXT <= anchor && next <= text.size(); next++) {
                table.add(cells(sampled.get(next), Integer.toString(next), displayed(text.get(next - 1))));
            }
        }
    }

    /** Returns the word by which the source declares the function, or "" for a lambda, an operator and their like. */
    private String ownName() {
        String name = function.name() == null ? "" : Demangler.shorten(function.name());
        Matcher last = OWN_NAME.matcher(name);
        return last.find() ? last.group(1) : "";
    }

    private List<String> cells(@Nullable Integer number, String line, String text) {
        List<String> cells = new ArrayList<>();
        for (Tally tally : List.of(self, total)) {
            long weight = number == null ? 0 : tally.sum(number);
            cells.add(weight == 0 ? "." : Long.toString(weight));
            cells.add(weight == 0 ? "" : Figures.percent(weight, selection.total(false)));
        }
        cells.add(line);
        cells.add(text);
        return cells;
    }

    private static String displayed(String line) {
        return Console.printable(line.replace("\t", " ".repeat(TAB_WIDTH)));
    }
}

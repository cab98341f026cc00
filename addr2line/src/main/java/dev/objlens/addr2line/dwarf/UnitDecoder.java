package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Function;
import dev.objlens.addr2line.table.RangeMap;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the tables of one unit at a time. It is a thread's scratch memory, so that only the tables are allocated. */
final class UnitDecoder {
    static final long NO_FUNCTION = -1;

    private static final int ROWS_COMPARED = 16;
    /** The distance that is counted for a line that follows no declaration in its file. */
    private static final long FAR = 1 << 24;

    private final LineRows lines = new LineRows();
    private final CodeTableBuilder table = new CodeTableBuilder();
    private final InlineTree inlines = new InlineTree(table);
    private final RowMerger merger = new RowMerger();
    private final AskedOffsets asked = new AskedOffsets();
    private final Ranges parts = new Ranges();
    /** Line sequences that start at the same address, as identical code folding leaves them. */
    private final Map<Long, List<Integer>> twins = new HashMap<>();

    private @Nullable OpenUnit open;

    private record OpenUnit(Unit unit, DieReader entries, RangeReader ranges, RangeMap sequences) {}

    boolean holds(Unit unit) {
        return open != null && open.entries().unit() == unit;
    }

    void open(Unit unit) {
        open = null;
        inlines.forgetFunction();
        lines.decode(unit.linked());
        findTwins();
        open = new OpenUnit(unit, unit.entries(), new RangeReader(unit), RangeMap.of(lines.sequences()));
    }

    /**
     * Returns the offsets for the next sparse table, or null if the table must be whole: folded functions need all their
     * calls compared, and rows out of order cannot be searched.
     */
    @Nullable
    AskedOffsets ask(long start, long[] addresses, int from, int to) {
        if (lines.goesBack() || (!twins.isEmpty() && twins.containsKey(start))) {
            return null;
        }
        asked.set(start, addresses, from, to);
        return asked;
    }

    /**
     * Builds the table of a stretch of the open unit that lies in the function at an offset, or in none.
     *
     * @param only the rows of a sparse table, or null for a whole one
     */
    CodeTable build(
            long start,
            long end,
            long function,
            boolean startsFunction,
            UnitCatalog catalog,
            @Nullable AskedOffsets only) {
        OpenUnit unit = Objects.requireNonNull(open);
        try {
            collect(unit, start, end, function, catalog, only);
            return table.build(start, (int) (end - start), startsFunction, catalog, only != null);
        } catch (InputException e) {
            unit.unit().file().context().damaged(e);
            return blank(start, (int) (end - start), catalog);
        }
    }

    /** Returns a table that says nothing of its code. */
    private CodeTable blank(long start, int size, UnitCatalog catalog) {
        table.clear();
        table.addRow(0, 0, CodeTableBuilder.NO_FILE, 0, 0, 0);
        return table.build(start, size, false, catalog);
    }

    private void collect(
            OpenUnit unit, long start, long end, long function, UnitCatalog catalog, @Nullable AskedOffsets only) {
        unit.unit().spend((end - start) / Long.SIZE);
        table.clear();
        inlines.clear();
        if (function != NO_FUNCTION) {
            inlines.add(unit.entries(), unit.ranges(), function, start, end, only);
        }
        parts.clear();
        int own = twins.isEmpty() || function == NO_FUNCTION
                ? RangeMap.NONE
                : ownSequence(unit.unit(), start, end, catalog);
        if (own == RangeMap.NONE) {
            unit.sequences().cut(start, end, parts);
        } else {
            parts.add(start, end, own);
        }
        if (only != null) {
            only.addRows(unit.unit(), start, lines, parts, inlines.scopeRanges(), table);
        } else {
            merger.merge(unit.unit(), start, (int) (end - start), lines, parts, inlines.scopeRanges(), table);
        }
    }

    private void findTwins() {
        twins.clear();
        Ranges sequences = lines.sequences();
        int[] order = sequences.order();
        for (int i = 1; i < order.length; i++) {
            long start = sequences.start(order[i]);
            if (start == sequences.start(order[i - 1])) {
                int first = order[i - 1];
                twins.computeIfAbsent(start, _ -> new ArrayList<>(List.of(first)))
                        .add(order[i]);
            }
        }
    }

    /**
     * Picks a function's own line sequence among those of the functions that were folded into the same code: the one
     * whose lines lie closest after the declarations of the function and its inlined calls.
     */
    private int ownSequence(Unit unit, long start, long end, UnitCatalog catalog) {
        int best = RangeMap.NONE;
        long bestDistance = Long.MAX_VALUE;
        for (int twin : twins.getOrDefault(start, List.of())) {
            unit.spend((long) ROWS_COMPARED * inlines.scopeRanges().size());
            long distance = lines.sequences().end(twin) == end ? meanDistance(twin, start, catalog) : Long.MAX_VALUE;
            if (distance < bestDistance) {
                best = twin;
                bestDistance = distance;
            }
        }
        return best;
    }

    private long meanDistance(int sequence, long start, UnitCatalog catalog) {
        long sum = 0;
        int counted = 0;
        for (int row = lines.firstRow(sequence); row < lines.endRow(sequence) && counted < ROWS_COMPARED; row++) {
            if (lines.line(row) != 0) {
                sum += distance(row, lines.address(row) - start, catalog);
                counted++;
            }
        }
        return counted == 0 ? FAR : sum * ROWS_COMPARED / counted;
    }

    /** Returns how many lines a row lies after the nearest declaration of a function, inlined or not, at its offset. */
    private long distance(int row, long offset, UnitCatalog catalog) {
        String file = String.valueOf(catalog.file(lines.file(row)));
        Ranges scopes = inlines.scopeRanges();
        long nearest = FAR;
        for (int i = 0; i < scopes.size(); i++) {
            if (scopes.start(i) <= offset && offset < scopes.end(i)) {
                Function function = catalog.function(table.functionOf(scopes.value(i)));
                if (file.equals(String.valueOf(function.declarationFile()))) {
                    nearest = Math.min(nearest, Integer.toUnsignedLong(lines.line(row) - function.declarationLine()));
                }
            }
        }
        return nearest;
    }
}

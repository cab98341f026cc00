package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.RangeMap;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The code of one unit, and the tables built for it so far. The code is cut at the bounds of functions into
 * <em>stretches</em>, each with one table: a function, a part of one, or a gap between functions. Threads share it.
 */
final class UnitCode {
    /**
     * The first lookup in a unit builds only the tables that it needs. The next builds all, because running the line
     * program again costs about as much as that.
     */
    private static final int OPENINGS_BEFORE_BUILDING_ALL = 1;

    private final Unit unit;
    private final UnitCatalog catalog;
    private final UnitOutline outline;

    /** Numbered by the outline's range in which they lie, or {@link RangeMap#NONE} between functions. */
    private final RangeMap stretches;

    private final @Nullable CodeTable[] tables;
    private int openings;
    private volatile boolean searchesGaps;
    private volatile @Nullable UnitCode gaps;

    UnitCode(Unit unit, Ranges claimed) {
        this(unit, new UnitCatalog(unit), unit.outline(), claimed);
    }

    private UnitCode(Unit unit, UnitCatalog catalog, UnitOutline outline, Ranges claimed) {
        this.unit = unit;
        this.catalog = catalog;
        this.outline = outline;
        this.searchesGaps = outline.mayLackFunctions();
        unit.keep((long) DwarfCosts.RANGE_BYTES * outline.ranges().size());
        RangeMap functions = new LiveFunctions(unit.file().context(), outline, catalog).map();
        Ranges parts = new Ranges(claimed.size() * 2);
        for (int i = 0; i < claimed.size(); i++) {
            for (long start = claimed.start(i), end; start != claimed.end(i); start = end) {
                end = start + Math.min(claimed.end(i) - start, CodeTable.SIZE_LIMIT);
                functions.cut(start, end, parts);
                unit.checkCount(parts.size(), "stretches of code in a unit");
            }
        }
        unit.keep((long) DwarfCosts.RANGE_BYTES * parts.size());
        this.stretches = RangeMap.of(parts);
        this.tables = new CodeTable[stretches.size()];
    }

    /** Returns the table for one of this unit's addresses if it has been built. */
    @Nullable
    CodeTable builtTableAt(long address) {
        int stretch = stretches.indexOf(address);
        if (!isSearchedGap(stretch)) {
            CodeTable table = tables[stretch];
            return table != null && table.covers(address) ? table : null;
        }
        UnitCode inGaps = gaps;
        return inGaps == null ? null : inGaps.builtTableAt(address);
    }

    /**
     * Builds the tables for some of this unit's addresses, which are sorted.
     *
     * @param mayBeSparse whether a table that is built for the first time may hold only these addresses
     */
    synchronized void build(long[] addresses, int from, int to, UnitDecoder decoder, boolean mayBeSparse) {
        for (int first = from, end; first < to; first = end) {
            int stretch = stretches.indexOf(addresses[first]);
            long stop = stretches.end(stretch);
            end = first + 1;
            while (end < to && UnsignedKeys.below(addresses[end], stop)) {
                end++;
            }
            UnitCode inGaps = isSearchedGap(stretch) ? gaps() : null;
            if (inGaps != null) {
                inGaps.build(addresses, first, end, decoder, mayBeSparse);
            } else if (!isBuilt(stretch, addresses, first, end, mayBeSparse)) {
                if (!decoder.holds(unit)) {
                    decoder.open(unit);
                    if (openings++ >= OPENINGS_BEFORE_BUILDING_ALL) {
                        buildAll(decoder);
                        continue;
                    }
                }
                AskedOffsets only = mayBeSparse && tables[stretch] == null
                        ? decoder.ask(stretches.start(stretch), addresses, first, end)
                        : null;
                keepTable(stretch, decoder, only);
            }
        }
    }

    private boolean isBuilt(int stretch, long[] addresses, int from, int to, boolean mayBeSparse) {
        CodeTable table = tables[stretch];
        if (table == null || !table.isSparse()) {
            return table != null;
        }
        boolean coversAll = mayBeSparse;
        for (int i = from; coversAll && i < to; i++) {
            coversAll = table.covers(addresses[i]);
        }
        return coversAll;
    }

    /** Passes all tables to an action, without keeping those that it has to build. */
    void forEachTable(UnitDecoder decoder, Consumer<CodeTable> action) {
        if (!decoder.holds(unit)) {
            decoder.open(unit);
        }
        boolean hasGaps = false;
        for (int stretch = 0; stretch < tables.length; stretch++) {
            if (isSearchedGap(stretch)) {
                hasGaps = true;
            } else {
                action.accept(build(stretch, decoder, null));
            }
        }
        UnitCode inGaps = hasGaps ? gaps() : null;
        if (inGaps != null) {
            inGaps.forEachTable(decoder, action);
        }
    }

    private void buildAll(UnitDecoder decoder) {
        for (int stretch = 0; stretch < tables.length; stretch++) {
            CodeTable table = tables[stretch];
            if ((table == null || table.isSparse()) && !isSearchedGap(stretch)) {
                keepTable(stretch, decoder, null);
            }
        }
    }

    private void keepTable(int stretch, UnitDecoder decoder, @Nullable AskedOffsets only) {
        CodeTable table = build(stretch, decoder, only);
        unit.file().costs().memory.add(table);
        tables[stretch] = table;
    }

    private CodeTable build(int stretch, UnitDecoder decoder, @Nullable AskedOffsets only) {
        int range = stretches.value(stretch);
        long start = stretches.start(stretch);
        long end = stretches.end(stretch);
        if (range == RangeMap.NONE) {
            return decoder.build(start, end, UnitDecoder.NO_FUNCTION, false, catalog, only);
        }
        Ranges ranges = outline.ranges();
        boolean startsFunction = !UnsignedKeys.below(ranges.start(range), start);
        return decoder.build(start, end, outline.function(ranges.value(range)), startsFunction, catalog, only);
    }

    private boolean isSearchedGap(int stretch) {
        return searchesGaps && stretches.value(stretch) == RangeMap.NONE;
    }

    /**
     * Returns the code of the gaps, after a thorough outline. Lambdas, local classes and nested functions lie there.
     */
    private synchronized @Nullable UnitCode gaps() {
        if (gaps == null) {
            Ranges unexplained = new Ranges();
            for (int stretch = 0; stretch < tables.length; stretch++) {
                if (isSearchedGap(stretch)) {
                    unexplained.add(stretches.start(stretch), stretches.end(stretch), 0);
                }
            }
            try {
                gaps = new UnitCode(unit, catalog, new UnitOutline(unit, true), unexplained);
            } catch (InputException e) {
                unit.file().context().damaged(e);
                searchesGaps = false;
            }
        }
        return gaps;
    }
}

package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.dwarf.InlinedCalls.Call;
import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.OverlapSearch;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import org.jspecify.annotations.Nullable;

/** Adds a table's scopes: the function, and those of its inlined calls that have code in the table's stretch. */
final class InlineTree {
    /** If a function in several parts has more inlined ranges than this, each part finds its own by binary search. */
    private static final int FEW_RANGES = 256;

    private static final long STEPS_PER_RANGE = 4;

    private final CodeTableBuilder table;
    private final InlinedCalls calls = new InlinedCalls();
    private final Ranges scopeRanges = new Ranges();
    private long function = UnitDecoder.NO_FUNCTION;
    private @Nullable OverlapSearch search;

    /** For each call its scope in this stretch, or 0: it gets one only when it or a call within it has code here. */
    private int[] scopes = new int[0];
    /** The calls that have scopes. */
    private int[] scoped = new int[0];

    private int scopedCount;

    InlineTree(CodeTableBuilder table) {
        this.table = table;
    }

    /** Returns the scopes' ranges as offsets into the stretch, parents first, so that a later range wins. */
    Ranges scopeRanges() {
        return scopeRanges;
    }

    /** Drops the calls that were read, before the functions of another unit come. */
    void forgetFunction() {
        function = UnitDecoder.NO_FUNCTION;
    }

    void clear() {
        scopeRanges.clear();
        while (scopedCount > 0) {
            scopes[scoped[--scopedCount]] = 0;
        }
    }

    /**
     * Adds the scopes of the function whose DIE is at {@code offset}. Damage in its DIEs is reported.
     *
     * @param asked if not null, only the calls at these offsets are added
     */
    void add(
            DieReader entry, RangeReader rangeReader, long offset, long start, long end, @Nullable AskedOffsets asked) {
        int root = table.addScope(-1, 0, CodeTableBuilder.NO_FILE, 0, 0, 0, offset << 1);
        scopeRanges.add(0, end - start, root);
        Ranges ranges = calls.ranges();
        if (offset != function) {
            read(entry, rangeReader, offset);
        } else if (search == null && ranges.size() > FEW_RANGES) {
            search = new OverlapSearch(ranges);
        }
        int[] candidates = search == null ? null : search.candidates(start, end);
        int count = candidates == null ? ranges.size() : candidates.length;
        for (int i = 0; i < count; i++) {
            addRange(candidates == null ? i : candidates[i], root, start, end, asked);
        }
        entry.unit().spend(STEPS_PER_RANGE * (count + scopedCount));
    }

    private void read(DieReader entry, RangeReader rangeReader, long offset) {
        function = offset;
        search = null;
        try {
            calls.read(entry, rangeReader, offset);
        } catch (InputException e) {
            entry.unit().file().context().damaged(e);
        }
        if (scopes.length < calls.count()) {
            scopes = new int[calls.count() * 2];
            scoped = new int[scopes.length];
        }
    }

    private void addRange(int range, int root, long start, long end, @Nullable AskedOffsets asked) {
        Ranges ranges = calls.ranges();
        long from = UnsignedKeys.below(ranges.start(range), start) ? start : ranges.start(range);
        long to = UnsignedKeys.below(end, ranges.end(range)) ? end : ranges.end(range);
        if (UnsignedKeys.below(from, to) && (asked == null || asked.anyWithin(from - start, to - start))) {
            int call = ranges.value(range);
            scopeRanges.add(
                    from - start, to - start, scopes[call] != 0 ? scopes[call] : addScopes(call, root, start, end));
        }
    }

    /** Adds scopes for a call and for those of its callers that have none yet, and returns the call's scope. */
    private int addScopes(int innermost, int root, long start, long end) {
        int first = scopedCount;
        int index = innermost;
        for (; index != InlinedCalls.NO_CALL && scopes[index] == 0; index = calls.call(index).parent) {
            scoped[scopedCount++] = index;
        }
        int scope = index == InlinedCalls.NO_CALL ? root : scopes[index];
        for (int i = scopedCount - 1; i >= first; i--) {
            Call call = calls.call(scoped[i]);
            boolean startsHere = call.hasStart && UnsignedKeys.below(call.start - start, end - start);
            scope = table.addScope(
                    startsHere ? (int) (call.start - start) : -1,
                    scope,
                    call.file,
                    call.line,
                    call.column,
                    call.discriminator,
                    call.function);
            scopes[scoped[i]] = scope;
        }
        return scope;
    }
}

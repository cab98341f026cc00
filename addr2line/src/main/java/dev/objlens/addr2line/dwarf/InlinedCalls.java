package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Ranges;
import java.util.Arrays;

/**
 * The inlined calls of one function, parents first, as its DIEs give them. A thread reuses it from function to
 * function.
 */
final class InlinedCalls {
    /** The parent of a call that the function itself makes. */
    static final int NO_CALL = -1;

    private static final int NESTING_LIMIT = 1 << 16;

    static final class Call {
        int parent;
        /** How deep its DIE is nested in the function's, lexical blocks included. */
        int depth;

        boolean hasStart;
        long start;
        int file;
        int line;
        int column;
        int discriminator;
        long function;
    }

    private final Ranges ranges = new Ranges();
    private Call[] calls = new Call[0];
    private int count;

    int count() {
        return count;
    }

    Call call(int index) {
        return calls[index];
    }

    /** Returns the ranges in the order of the calls, numbered by their call. */
    Ranges ranges() {
        return ranges;
    }

    /** Replaces the calls by those of the function at an offset. Damage leaves those that come before it. */
    void read(DieReader entry, RangeReader rangeReader, long function) {
        ranges.clear();
        count = 0;
        int open = NO_CALL;
        for (int depth = entry.readAt(function).hasChildren() ? 1 : 0;
                depth > 0 && entry.skipPlainDies(Long.MAX_VALUE, true); ) {
            if (!entry.next()) {
                depth--;
                if (open != NO_CALL && calls[open].depth == depth) {
                    open = calls[open].parent;
                }
                continue;
            }
            int tag = entry.tag();
            if (tag == Tag.DW_TAG_inlined_subroutine) {
                add(entry, open, depth);
                rangeReader.read(entry, ranges, count - 1);
                if (entry.hasChildren()) {
                    open = count - 1;
                    depth++;
                }
            } else if (!entry.hasChildren()) {
                entry.skipAttributes();
            } else if (Tag.holdsNoCalls(tag)) {
                entry.skipSubtree();
            } else {
                entry.skipAttributes();
                depth++;
            }
        }
    }

    private void add(DieReader entry, int parent, int depth) {
        if (count == calls.length || depth > NESTING_LIMIT) {
            grow(entry, depth);
        }
        entry.readAttributes();
        Call call = calls[count];
        call.parent = parent;
        call.depth = depth;
        call.hasStart = entry.has(Slot.LOW_PC);
        call.start = call.hasStart ? entry.address(Slot.LOW_PC) : 0;
        call.file = entry.has(Slot.CALL_FILE) ? (int) entry.value(Slot.CALL_FILE) : CodeTableBuilder.NO_FILE;
        call.line = (int) entry.value(Slot.CALL_LINE);
        call.column = (int) entry.value(Slot.CALL_COLUMN);
        call.discriminator = (int) entry.value(Slot.DISCRIMINATOR);
        long origin = entry.reference(Slot.ABSTRACT_ORIGIN);
        call.function = origin == DieReader.NO_REFERENCE ? entry.offset() << 1 : origin;
        count++;
    }

    private void grow(DieReader entry, int depth) {
        if (depth > NESTING_LIMIT) {
            throw entry.unit().file().info().error(entry.offset(), "inlined calls nest deeper than " + NESTING_LIMIT);
        }
        entry.unit().checkCountInFunction(count + 1L, "inlined calls in a function");
        calls = Arrays.copyOf(calls, Math.max(32, count * 2));
        for (int i = count; i < calls.length; i++) {
            calls[i] = new Call();
        }
    }
}

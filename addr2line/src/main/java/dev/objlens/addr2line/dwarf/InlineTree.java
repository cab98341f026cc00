package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/** Walks a function's entries, and adds the inlined calls that have code in one stretch to a table as its scopes. */
final class InlineTree {
    private static final int NESTING_LIMIT = 1 << 16;

    private final CodeTableBuilder table;
    private final Ranges entryRanges = new Ranges();
    private final Ranges scopeRanges = new Ranges();

    /** The calls around the current entry. Each becomes a scope only when it or a call within it proves to have code here. */
    private Call[] calls = new Call[0];

    private static final class Call {
        int depth;
        int scope;
        int offset;
        int file;
        int line;
        int column;
        int discriminator;
        long function;
    }

    InlineTree(CodeTableBuilder table) {
        this.table = table;
    }

    /** Returns the scopes' ranges as offsets into the stretch, parents first, so that a later range wins. */
    Ranges scopeRanges() {
        return scopeRanges;
    }

    void clear() {
        scopeRanges.clear();
    }

    void walk(EntryReader entry, RangeReader rangeReader, long function, long start, long end) {
        int root = table.addScope(-1, 0, CodeTableBuilder.NO_FILE, 0, 0, 0, function << 1);
        scopeRanges.add(0, end - start, root);
        int open = 0;
        for (int depth = entry.readAt(function).hasChildren() ? 1 : 0;
                depth > 0 && entry.hopOverPlainEntries(Long.MAX_VALUE, true); ) {
            if (!entry.next()) {
                depth--;
                if (open > 0 && calls[open - 1].depth == depth) {
                    open--;
                }
                continue;
            }
            int tag = entry.tag();
            if (tag == Tag.DW_TAG_inlined_subroutine) {
                readCall(entry, open, depth, start, end);
                addRanges(entry, rangeReader, open, root, start, end);
                if (entry.hasChildren()) {
                    open++;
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

    private void readCall(EntryReader entry, int index, int depth, long start, long end) {
        if (index == calls.length) {
            grow(entry);
        }
        entry.readAttributes();
        Call call = calls[index];
        call.depth = depth;
        call.scope = 0;
        long low = entry.has(Slot.LOW_PC) ? entry.address(Slot.LOW_PC) : end;
        call.offset = UnsignedKeys.below(low - start, end - start) ? (int) (low - start) : -1;
        call.file = entry.has(Slot.CALL_FILE) ? (int) entry.value(Slot.CALL_FILE) : CodeTableBuilder.NO_FILE;
        call.line = (int) entry.value(Slot.CALL_LINE);
        call.column = (int) entry.value(Slot.CALL_COLUMN);
        call.discriminator = (int) entry.value(Slot.DISCRIMINATOR);
        long origin = entry.reference(Slot.ABSTRACT_ORIGIN);
        call.function = origin == EntryReader.NO_REFERENCE ? entry.offset() << 1 : origin;
    }

    private void addRanges(EntryReader entry, RangeReader rangeReader, int index, int root, long start, long end) {
        entryRanges.clear();
        rangeReader.read(entry, entryRanges, 0);
        for (int i = 0; i < entryRanges.size(); i++) {
            long from = UnsignedKeys.below(entryRanges.start(i), start) ? start : entryRanges.start(i);
            long to = UnsignedKeys.below(end, entryRanges.end(i)) ? end : entryRanges.end(i);
            if (UnsignedKeys.below(from, to)) {
                scopeRanges.add(from - start, to - start, scopeOf(index, root));
            }
        }
    }

    private int scopeOf(int index, int root) {
        int first = index;
        while (first >= 0 && calls[first].scope == 0) {
            first--;
        }
        int scope = first < 0 ? root : calls[first].scope;
        for (int i = first + 1; i <= index; i++) {
            Call call = calls[i];
            scope = table.addScope(
                    call.offset, scope, call.file, call.line, call.column, call.discriminator, call.function);
            call.scope = scope;
        }
        return scope;
    }

    private void grow(EntryReader entry) {
        int filled = calls.length;
        if (filled >= NESTING_LIMIT) {
            throw entry.unit().file().info().error(entry.offset(), "inlined calls nest deeper than " + NESTING_LIMIT);
        }
        calls = Arrays.copyOf(calls, Math.max(32, filled * 2));
        for (int i = filled; i < calls.length; i++) {
            calls[i] = new Call();
        }
    }
}

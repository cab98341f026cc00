package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.InputException;
import java.util.Arrays;

/**
 * An <em>outline</em> is what one pass over a unit finds: its functions with their ranges, and its {@link Landmarks}. A
 * quick pass jumps over types and function bodies, where few functions are defined.
 */
final class UnitOutline {

    private final Unit unit;
    private final Ranges ranges = new Ranges();
    private long[] functions = new long[16];
    private int functionCount;
    private final Landmarks landmarks;
    private final boolean mayLackFunctions;

    /** Damage is reported, and leaves what was found before it. */
    UnitOutline(Unit unit, boolean thorough) {
        this.unit = unit;
        this.landmarks = new Landmarks(unit);
        this.mayLackFunctions = !thorough && unit.hasSiblings();
        try {
            scan(unit.root(), thorough);
        } catch (InputException e) {
            unit.file().context().damaged(e);
        }
    }

    /** Returns the functions' ranges, dead ones included, with the numbers that {@link #function} takes. */
    Ranges ranges() {
        return ranges;
    }

    /** Returns the offset of a function's DIE. */
    long function(int number) {
        return functions[number];
    }

    Landmarks landmarks() {
        return landmarks;
    }

    /** Tells whether a thorough pass could find more functions. */
    boolean mayLackFunctions() {
        return mayLackFunctions;
    }

    private void scan(DieReader entry, boolean thorough) {
        RangeReader rangeReader = new RangeReader(unit);
        int namespace = Landmarks.NONE;
        int landmark = Landmarks.NONE;
        int depthInNamespace = 0;
        long nextLandmark = 0;
        // Skipping stops where a landmark is due, or else at the end of the reader's window.
        while (entry.skipPlainDies(depthInNamespace == 0 ? nextLandmark : Long.MAX_VALUE, !thorough)) {
            if (!entry.next()) {
                if (depthInNamespace > 0) {
                    depthInNamespace--;
                } else if (namespace != Landmarks.NONE) {
                    namespace = landmarks.namespaceAround(namespace);
                }
                continue;
            }
            int tag = entry.tag();
            boolean opensNamespace = Tag.isNamespace(tag) && depthInNamespace == 0 && entry.hasChildren();
            if (opensNamespace || (depthInNamespace == 0 && entry.offset() >= nextLandmark)) {
                landmark = landmarks.add(entry.offset(), namespace);
                nextLandmark = entry.offset() + Landmarks.SPACING;
            }
            boolean entered = entry.hasChildren();
            if (tag == Tag.DW_TAG_subprogram && entry.hasCode()) {
                addFunction(entry, rangeReader);
                entered = entered && (thorough || !entry.jumpToSibling());
            } else if (thorough || opensNamespace || !entered) {
                entry.skipAttributes();
            } else {
                entered = entry.skipOrEnter();
            }

            if (opensNamespace) {
                namespace = landmark;
            } else if (entered) {
                depthInNamespace++;
            }
        }
    }

    private void addFunction(DieReader entry, RangeReader rangeReader) {
        entry.readAttributes();
        if (functionCount == functions.length) {
            unit.checkCount(functionCount + 1L, "functions in a unit");
            unit.keep((long) Long.BYTES * functionCount);
            functions = Arrays.copyOf(functions, functionCount * 2);
        }
        functions[functionCount] = entry.offset();
        rangeReader.read(entry, ranges, functionCount++);
    }
}

package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/**
 * What one pass over a unit finds: its functions with their ranges, and landmarks from which any entry's parents can be
 * found with a short walk. A quick pass jumps over types and function bodies, where few functions are defined.
 */
final class UnitOutline {
    private static final int LANDMARK_SPACING = 2048;
    private static final int NESTING_LIMIT = 1024;

    private final Unit unit;
    private final Ranges ranges = new Ranges();
    private long[] functions = new long[16];
    private int functionCount;
    private long[] landmarks = new long[16];
    private int[] landmarkParents = new int[16];
    private int landmarkCount;
    private final boolean mayLackFunctions;

    /** Damage is reported, and leaves what was found before it. */
    UnitOutline(Unit unit, boolean thorough) {
        this.unit = unit;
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

    /** Returns the offset of a function's entry. */
    long function(int number) {
        return functions[number];
    }

    /** Tells whether a thorough pass could find more functions. */
    boolean mayLackFunctions() {
        return mayLackFunctions;
    }

    private void scan(EntryReader entry, boolean thorough) {
        RangeReader rangeReader = new RangeReader(unit);
        int namespace = -1;
        int depthInNamespace = 0;
        long nextLandmark = 0;
        // Hopping stops where a landmark is due, or else at the end of the reader's window.
        while (entry.hopOverPlainEntries(depthInNamespace == 0 ? nextLandmark : Long.MAX_VALUE, !thorough)) {
            if (!entry.next()) {
                if (depthInNamespace > 0) {
                    depthInNamespace--;
                } else if (namespace >= 0) {
                    namespace = landmarkParents[namespace];
                }
                continue;
            }
            int tag = entry.tag();
            boolean opensNamespace = Tag.isNamespace(tag) && depthInNamespace == 0 && entry.hasChildren();
            if (opensNamespace || (depthInNamespace == 0 && entry.offset() >= nextLandmark)) {
                addLandmark(entry.offset(), namespace);
                nextLandmark = entry.offset() + LANDMARK_SPACING;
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
                namespace = landmarkCount - 1;
            } else if (entered) {
                depthInNamespace++;
            }
        }
    }

    private void addFunction(EntryReader entry, RangeReader rangeReader) {
        entry.readAttributes();
        if (functionCount == functions.length) {
            functions = Arrays.copyOf(functions, functionCount * 2);
        }
        functions[functionCount] = entry.offset();
        rangeReader.read(entry, ranges, functionCount++);
    }

    private void addLandmark(long offset, int parent) {
        if (landmarkCount == landmarks.length) {
            landmarks = Arrays.copyOf(landmarks, landmarkCount * 2);
            landmarkParents = Arrays.copyOf(landmarkParents, landmarkCount * 2);
        }
        landmarks[landmarkCount] = offset;
        landmarkParents[landmarkCount++] = parent;
    }

    /** Returns the offset of the namespace, class or function nearest around an entry, or -1. It moves the reader. */
    long scopeOf(long target, EntryReader entry) {
        int landmark = UnsignedKeys.floor(landmarks, landmarkCount, target);
        if (landmark < 0) {
            return -1;
        }
        int namespace = landmarkParents[landmark];
        long[] open = new long[8];
        int depth = 0;
        entry.seek(landmarks[landmark]);
        while (entry.position() < target) {
            if (!entry.next()) {
                if (depth > 0) {
                    depth--;
                } else if (namespace >= 0) {
                    namespace = landmarkParents[namespace];
                }
            } else if (!entry.hasChildren()) {
                entry.skipAttributes();
            } else {
                entry.readAttributes();
                if (entry.sibling() > target || !entry.jumpToSibling()) {
                    if (depth == NESTING_LIMIT) {
                        return -1;
                    }
                    int tag = entry.tag();
                    boolean names = Tag.isNamespace(tag) || Tag.isClass(tag) || tag == Tag.DW_TAG_subprogram;
                    open = depth < open.length ? open : Arrays.copyOf(open, depth * 2);
                    open[depth] = names ? entry.offset() : depth > 0 ? open[depth - 1] : -1;
                    depth++;
                }
            }
        }
        return depth > 0 && open[depth - 1] >= 0 ? open[depth - 1] : namespace >= 0 ? landmarks[namespace] : -1;
    }
}

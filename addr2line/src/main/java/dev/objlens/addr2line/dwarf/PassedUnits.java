package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.dwarf.UnitMap.Claim;

/** Gives back the mapped pages behind threads that go through units in the order of the file. */
final class PassedUnits {
    /** Other threads are seldom further behind than this, and one that is only maps its pages again. */
    private static final long DISTANCE = 8 << 20;

    private final DwarfFile file;
    private long released;

    PassedUnits(DwarfFile file) {
        this.file = file;
    }

    synchronized void reach(Claim claim) {
        long behind = claim.unitOffset() - DISTANCE;
        // Damage is left for the reader of the unit to report.
        if (behind - released >= DISTANCE && !claim.isOpened() && file.info().contains(behind, 0)) {
            file.info().release(released, behind - released);
            released = behind;
        }
    }
}

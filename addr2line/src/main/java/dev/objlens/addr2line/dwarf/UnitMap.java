package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.RangeMap;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which unit answers for which addresses. Where units claim the same code, the first in the file does. */
final class UnitMap {
    private final List<Claim> claims;
    private final RangeMap ranges;

    /**
     * A <em>claim</em> is the address ranges for which one unit answers. The unit itself is read at its first lookup.
     */
    static final class Claim {
        private final DwarfFile file;
        private final long unitOffset;
        private final Ranges ranges = new Ranges(1);
        private volatile @Nullable UnitCode code;
        private volatile boolean damaged;
        /** Set while a batch works on the unit, which would at once decode it again if it were dropped. */
        volatile boolean inUse;

        private Claim(DwarfFile file, long unitOffset) {
            this.file = file;
            this.unitOffset = unitOffset;
        }

        long unitOffset() {
            return unitOffset;
        }

        boolean isOpened() {
            return code != null || damaged;
        }

        /** Forgets what was decoded of the unit. */
        void forget() {
            code = null;
            file.forget(unitOffset);
        }

        /** Returns null if the unit cannot be read, which is reported once. */
        @Nullable
        UnitCode code(SplitUnits splitUnits) {
            UnitCode result = code;
            return result != null || damaged ? result : open(splitUnits);
        }

        private synchronized @Nullable UnitCode open(SplitUnits splitUnits) {
            UnitCode result = code;
            if (result == null && !damaged) {
                try {
                    result = new UnitCode(file.unitAt(unitOffset).full(splitUnits), ranges);
                    code = result;
                } catch (InputException e) {
                    damaged = true;
                    file.context().damaged(e);
                }
            }
            return result;
        }
    }

    /** The runs of indexes into a batch of addresses that fall to one unit. */
    record Share(Claim claim, Ranges runs) {}

    private UnitMap(List<Claim> claims, Ranges claimed) {
        this.claims = claims;
        this.ranges = RangeMap.of(claimed);
        for (int i = 0; i < ranges.size(); i++) {
            claims.get(ranges.value(i)).ranges.add(ranges.start(i), ranges.end(i), 0);
        }
    }

    /** Maps the units that {@code .debug_aranges} lists, without reading any. */
    static UnitMap listed(DwarfFile file) {
        List<Claim> claims = new ArrayList<>();
        Ranges claimed = new Ranges(1024);
        try {
            Bytes section = file.section(DwarfSection.ARANGES);
            for (ByteReader in = section.reader(0); in.hasRemaining(); in.limit(section.size())) {
                readSet(file, in, claims, claimed);
            }
        } catch (InputException e) {
            // The section is a hint: without it, the units say the same.
            claims.clear();
            claimed.clear();
        }
        return new UnitMap(claims, claimed);
    }

    private static void readSet(DwarfFile file, ByteReader in, List<Claim> claims, Ranges claimed) {
        long setStart = in.position();
        int offsetSize = Encoding.enter(in);
        Encoding.readVersion(in);
        long unitOffset = in.unsigned(offsetSize);
        int size = Encoding.readAddressSize(in);
        in.skip(1); // segment_selector_size
        in.skip(Math.floorMod(setStart - in.position(), 2 * size));
        DwarfContext context = file.context();
        int before = claimed.size();
        // A pair of zeros ends the set, but a discarded empty section looks the same.
        checkFits(file, claims.size(), before + in.remaining() / size / 2);
        while (in.remaining() >= 2L * size) {
            long start = in.unsigned(size);
            long end = start + in.unsigned(size);
            if (context.isLive(start, end)) {
                claimed.add(start, end, claims.size());
            }
        }
        in.skip(in.remaining());
        if (claimed.size() > before) {
            claims.add(new Claim(file, unitOffset));
        }
    }

    /** Maps the other units by their root DIEs, leaving out the addresses that this map has. */
    UnitMap unlisted(DwarfFile file) {
        Set<Long> listed = new HashSet<>();
        for (Claim claim : claims) {
            listed.add(claim.unitOffset);
        }
        List<Claim> others = new ArrayList<>();
        Ranges claimed = new Ranges();
        file.forEachUnit(offset -> {
            if (!listed.contains(offset)) {
                checkFits(file, others.size(), claimed.size());
                claimRest(file, offset, others, claimed);
            }
        });
        return new UnitMap(others, claimed);
    }

    private void claimRest(DwarfFile file, long offset, List<Claim> others, Ranges claimed) {
        Ranges parts = new Ranges();
        try {
            cutLiveRanges(file.unitAt(offset), parts);
        } catch (InputException e) {
            // A limit that is used up ends the walk.
            if (e.kind() == InputException.Kind.OVER_LIMIT) {
                throw e;
            }
            file.context().damaged(e);
            return;
        }
        for (int i = 0; i < parts.size(); i++) {
            if (parts.value(i) == RangeMap.NONE) {
                claimed.add(parts.start(i), parts.end(i), others.size());
            }
        }
        others.add(new Claim(file, offset));
    }

    /** The map itself is never dropped. */
    private static void checkFits(DwarfFile file, long units, long ranges) {
        if (units + ranges > DwarfCosts.FEW) {
            file.info()
                    .requireMemory(
                            "the map of the units",
                            units * DwarfCosts.UNIT_BYTES + ranges * 2 * DwarfCosts.RANGE_BYTES);
        }
    }

    private void cutLiveRanges(Unit unit, Ranges parts) {
        Ranges own = rangesOf(unit);
        for (int i = 0; i < own.size(); i++) {
            if (unit.file().context().isLive(own.start(i), own.end(i))) {
                ranges.cut(own.start(i), own.end(i), parts);
                unit.checkCount(parts.size(), "address ranges in a unit");
            }
        }
    }

    private static Ranges rangesOf(Unit unit) {
        DieReader root = unit.root();
        Ranges own = new Ranges();
        if (root.hasCode()) {
            new RangeReader(unit).read(root, own, 0);
        } else if ((root.tag() == Tag.DW_TAG_compile_unit || root.tag() == Tag.DW_TAG_skeleton_unit)
                && LineRows.hasProgram(unit)) {
            // DWARF 2 has no way to state the ranges of a unit whose code is in several sections.
            LineRows lines = new LineRows();
            lines.decode(unit);
            return lines.sequences();
        }
        return own;
    }

    /** Groups runs of indexes into {@code sorted} by unit, in the file's order. Those of no unit go to {@code rest}. */
    List<Share> share(long[] sorted, Ranges runs, Ranges rest) {
        @Nullable Share[] byClaim = new Share[claims.size()];
        for (int run = 0; run < runs.size(); run++) {
            for (int from = (int) runs.start(run), to; from < runs.end(run); from = to) {
                int range = ranges.firstEndingAfter(sorted[from]);
                boolean inside = range < ranges.size() && !UnsignedKeys.below(sorted[from], ranges.start(range));
                long last = inside ? ranges.end(range) - 1 : range < ranges.size() ? ranges.start(range) - 1 : -1;
                to = UnsignedKeys.floor(sorted, (int) runs.end(run), last) + 1;
                (inside ? shareOf(ranges.value(range), byClaim).runs() : rest).add(from, to, 0);
            }
        }
        List<Share> shares = new ArrayList<>();
        for (Share share : byClaim) {
            if (share != null) {
                shares.add(share);
            }
        }
        return shares;
    }

    private Share shareOf(int claim, @Nullable Share[] byClaim) {
        Share share = byClaim[claim];
        if (share == null) {
            share = new Share(claims.get(claim), new Ranges(2));
            byClaim[claim] = share;
        }
        return share;
    }

    /** Returns the claims that have addresses, in the order of the file. */
    List<Claim> claims() {
        return claims.stream().filter(claim -> claim.ranges.size() > 0).toList();
    }

    /** Forgets what was decoded of all units that are not in use. */
    void forgetUnits() {
        for (Claim claim : claims) {
            if (!claim.inUse) {
                claim.code = null;
            }
        }
    }

    @Nullable
    Claim claimAt(long address) {
        int claim = ranges.valueAt(address);
        return claim == RangeMap.NONE ? null : claims.get(claim);
    }
}

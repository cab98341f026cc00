package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.dwarf.UnitMap.Claim;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.Parallel;
import dev.objlens.common.util.UnsignedKeys;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The DWARF of one file as code tables. */
public final class DwarfSource implements DebugSource {
    private final DwarfFile file;
    private final SplitUnits splitUnits;
    private final UnitMap listed;
    private volatile @Nullable UnitMap unlisted;

    /** Kept between single lookups, which often stay in one unit. */
    private final AtomicReference<@Nullable UnitDecoder> idleDecoder = new AtomicReference<>();

    public DwarfSource(ObjectFile object, DwarfContext context) {
        file = DwarfFile.of(object, "", context);
        splitUnits = new SplitUnits(context);
        listed = UnitMap.listed(file);
    }

    public static boolean isIn(ObjectFile object) {
        return object.hasDebugSection(DwarfSection.INFO.sectionName);
    }

    @Override
    public @Nullable CodeTable tableAt(long address) {
        Claim claim = claimAt(address);
        UnitCode code = claim == null ? null : claim.code(splitUnits);
        if (code == null) {
            return null;
        }
        CodeTable table = code.builtTableAt(address);
        if (table != null) {
            return table;
        }
        UnitDecoder decoder = takeDecoder();
        code.build(new long[] {address}, 0, 1, decoder);
        idleDecoder.set(decoder);
        return code.builtTableAt(address);
    }

    @Override
    public void prepare(long[] addresses, int count) {
        long[] rest = new long[count];
        int restCount = prepare(listed, addresses, count, rest);
        if (restCount > 0) {
            prepare(unlisted(), rest, restCount, new long[restCount]);
        }
    }

    /** Builds the tables for the addresses that a map has, unit by unit in the file's order; the others go to {@code rest}. */
    private int prepare(UnitMap map, long[] addresses, int count, long[] rest) {
        long[] unitOffsets = new long[count];
        long[] found = new long[count];
        int foundCount = 0;
        int restCount = 0;
        for (int i = 0; i < count; i++) {
            Claim claim = map.claimAt(addresses[i]);
            if (claim == null) {
                rest[restCount++] = addresses[i];
            } else {
                unitOffsets[foundCount] = claim.unitOffset();
                found[foundCount++] = addresses[i];
            }
        }
        if (foundCount == 0) {
            return restCount;
        }
        int[] order = UnsignedKeys.order(unitOffsets, foundCount);
        long[] grouped = new long[foundCount];
        int[] groupStarts = new int[foundCount + 1];
        int groups = 0;
        Claim previous = null;
        for (int i = 0; i < foundCount; i++) {
            grouped[i] = found[order[i]];
            Claim claim = map.claimAt(grouped[i]);
            if (claim != previous) {
                groupStarts[groups++] = i;
                previous = claim;
            }
        }
        groupStarts[groups] = foundCount;
        inflateAhead(unitOffsets[order[foundCount - 1]]);
        Parallel.forEach(groups, Parallel.cores(), () -> {
            UnitDecoder decoder = takeDecoder();
            return group -> {
                Claim claim = map.claimAt(grouped[groupStarts[group]]);
                UnitCode code = claim == null ? null : claim.code(splitUnits);
                if (code != null) {
                    code.build(grouped, groupStarts[group], groupStarts[group + 1], decoder);
                }
            };
        });
        return restCount;
    }

    @Override
    public void forEachTable(Consumer<CodeTable> action) {
        inflateAhead(Long.MAX_VALUE);
        forEachTable(listed.claims(), action);
        forEachTable(unlisted().claims(), action);
    }

    private void forEachTable(List<Claim> claims, Consumer<CodeTable> action) {
        Parallel.forEach(claims.size(), Parallel.cores(), () -> {
            UnitDecoder decoder = new UnitDecoder();
            return index -> {
                UnitCode code = claims.get(index).code(splitUnits);
                if (code != null) {
                    code.forEachTable(decoder, action);
                }
            };
        });
    }

    /** Sections follow the order of the units, so the same share of each will be needed. */
    private void inflateAhead(long unitOffset) {
        try {
            Bytes info = file.info();
            info.prefetch(unitOffset);
            double share = Math.min(1, (double) unitOffset / info.size());
            for (DwarfSection section : List.of(
                    DwarfSection.LINE,
                    DwarfSection.ABBREV,
                    DwarfSection.STR,
                    DwarfSection.RNGLISTS,
                    DwarfSection.RANGES)) {
                Bytes bytes = file.section(section);
                bytes.prefetch((long) (bytes.size() * share));
            }
        } catch (InputException e) {
            file.context().damaged(e);
        }
    }

    private @Nullable Claim claimAt(long address) {
        Claim claim = listed.claimAt(address);
        return claim != null ? claim : unlisted().claimAt(address);
    }

    /** Finding the units that are not listed means inflating all of them, so it waits for an address that needs it. */
    private UnitMap unlisted() {
        UnitMap result = unlisted;
        if (result == null) {
            synchronized (this) {
                result = unlisted;
                if (result == null) {
                    result = listed.unlisted(file);
                    unlisted = result;
                }
            }
        }
        return result;
    }

    private UnitDecoder takeDecoder() {
        UnitDecoder decoder = idleDecoder.getAndSet(null);
        return decoder != null ? decoder : new UnitDecoder();
    }
}

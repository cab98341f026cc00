package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.dwarf.UnitMap.Claim;
import dev.objlens.addr2line.dwarf.UnitMap.Share;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.addr2line.table.Variables;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.object.ObjectFile;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The DWARF of one file as code tables. */
public final class DwarfSource implements DebugSource {
    private static final int MANY_ADDRESSES = 64;
    private static final long SMALL_FILE = 16 << 20;

    /** The sections that have a part for each unit, in the order of the units. */
    private static final List<DwarfSection> ALONGSIDE_UNITS = List.of(
            DwarfSection.LINE, DwarfSection.ABBREV, DwarfSection.STR, DwarfSection.RNGLISTS, DwarfSection.RANGES);

    /** About what a thread holds while it decodes a large C++ unit. */
    private static final long DECODER_BYTES = 16 << 20;

    private final Resources resources;
    private final boolean isLarge;
    private final DwarfFile file;
    private final SplitUnits splitUnits;
    /** The units that {@code .debug_aranges} lists. */
    private volatile @Nullable UnitMap listed;

    private final Variables variables;
    /** The other units. */
    private volatile @Nullable UnitMap unlisted;

    /** Kept between single lookups, which often stay in one unit. */
    private final AtomicReference<@Nullable UnitDecoder> idleDecoder = new AtomicReference<>();

    public DwarfSource(ObjectFile object, DwarfContext context) {
        DwarfCosts costs = new DwarfCosts(object.bytes());
        resources = object.bytes().lifetime().resources();
        isLarge = object.bytes().size() >= SMALL_FILE;
        file = DwarfFile.of(object, "", context, costs);
        splitUnits = new SplitUnits(context, costs);
        variables = new DwarfVariables(file, splitUnits, this, resources);
        costs.memory.whenDropped(this::forgetAll);
    }

    public static boolean isIn(ObjectFile object) {
        return object.hasDebugSection(DwarfSection.INFO.sectionName);
    }

    @Override
    public @Nullable CodeTable tableAt(long address) {
        return tableAt(address, true);
    }

    @Override
    public @Nullable CodeTable wholeTableAt(long address) {
        return tableAt(address, false);
    }

    private @Nullable CodeTable tableAt(long address, boolean mayBeSparse) {
        Claim claim = claimAt(address);
        if (claim != null && !claim.isOpened()) {
            inflateAhead(claim.unitOffset());
        }
        UnitCode code = claim == null ? null : claim.code(splitUnits);
        if (code == null) {
            return null;
        }
        CodeTable table = code.builtTableAt(address);
        if (table != null && (mayBeSparse || !table.isSparse())) {
            return table;
        }
        UnitDecoder decoder = takeDecoder();
        code.build(new long[] {address}, 0, 1, decoder, false);
        idleDecoder.set(decoder);
        return code.builtTableAt(address);
    }

    @Override
    public void visit(long[] sorted, Resources unused, Supplier<RunVisitor> newVisitor) {
        if (sorted.length >= MANY_ADDRESSES && listed == null) {
            inflateSmallFile();
        }
        Ranges all = new Ranges();
        all.add(0, sorted.length, 0);
        Ranges rest = visit(listed(), sorted, all, newVisitor);
        if (rest.size() > 0) {
            rest = visit(unlisted(), sorted, rest, newVisitor);
        }
        if (rest.size() > 0) {
            RunVisitor visitor = newVisitor.get();
            for (int i = 0; i < rest.size(); i++) {
                visitor.visit((int) rest.start(i), (int) rest.end(i));
            }
        }
    }

    /**
     * Visits the addresses that belong to a map's units, unit by unit in the file's order. {@code wanted} and the
     * result are runs of indexes into {@code sorted}; the result has those that belong to none of the units.
     */
    private Ranges visit(UnitMap map, long[] sorted, Ranges wanted, Supplier<RunVisitor> newVisitor) {
        Ranges rest = new Ranges();
        List<Share> shares = map.share(sorted, wanted, rest);
        if (!shares.isEmpty()) {
            inflateAhead(shares.getLast().claim().unitOffset());
            PassedUnits passed = new PassedUnits(file, ALONGSIDE_UNITS);
            decodeInParallel(shares.size(), () -> {
                UnitDecoder decoder = takeDecoder();
                RunVisitor visitor = newVisitor.get();
                return index -> {
                    Claim claim = shares.get(index).claim();
                    if (!claim.isOpened()) {
                        passed.reach(claim.unitOffset());
                    }
                    visit(shares.get(index), sorted, decoder, visitor);
                };
            });
        }
        return rest;
    }

    private void visit(Share share, long[] sorted, UnitDecoder decoder, RunVisitor visitor) {
        Claim claim = share.claim();
        boolean wasOpened = claim.isOpened();
        claim.inUse = true;
        UnitCode code = claim.code(splitUnits);
        Ranges runs = share.runs();
        boolean mayBeSparse = sorted.length >= MANY_ADDRESSES && visitor.takesSparseTables();
        for (int i = 0; i < runs.size(); i++) {
            if (code != null) {
                code.build(sorted, (int) runs.start(i), (int) runs.end(i), decoder, mayBeSparse);
            }
            visitor.visit((int) runs.start(i), (int) runs.end(i));
        }
        claim.inUse = false;
        if (!wasOpened && !visitor.keepsTables()) {
            claim.forget();
        }
    }

    @Override
    public Variables variables() {
        return variables;
    }

    @Override
    public void forEachTable(Consumer<CodeTable> action) {
        inflateAhead(Long.MAX_VALUE);
        forEachTable(listed().claims(), action);
        forEachTable(unlisted().claims(), action);
    }

    private void forEachTable(List<Claim> claims, Consumer<CodeTable> action) {
        PassedUnits passed = new PassedUnits(file, ALONGSIDE_UNITS);
        decodeInParallel(claims.size(), () -> {
            UnitDecoder decoder = new UnitDecoder();
            return index -> {
                Claim claim = claims.get(index);
                passed.reach(claim.unitOffset());
                UnitCode code = claim.code(splitUnits);
                if (code != null) {
                    code.forEachTable(decoder, action);
                }
                claim.forget();
            };
        });
    }

    /** Runs a task for each unit. In a large file, the threads are as many as there is memory for their decoders. */
    private void decodeInParallel(int units, Supplier<IntConsumer> newWorker) {
        if (units < 2 || !isLarge) {
            resources.forEach(units, newWorker);
            return;
        }
        int threads = Math.clamp(resources.memory() / 4 / DECODER_BYTES, 1, Math.min(units, resources.threads()));
        AtomicInteger next = new AtomicInteger();
        try (MemoryAccount decoders = resources.account("the decoders")) {
            // Decoded tables give way. If there is no room even then, decoding is still worth a try.
            boolean _ = decoders.tryTake(threads * DECODER_BYTES);
            resources.forEach(threads, () -> _ -> {
                try {
                    IntConsumer worker = newWorker.get();
                    for (int unit; (unit = next.getAndIncrement()) < units; ) {
                        worker.accept(unit);
                    }
                } finally {
                    // After a failure the other threads stop too.
                    next.set(units);
                }
            });
        }
    }

    @Override
    public void whenDropped(Runnable forget) {
        file.costs().memory.whenDropped(forget);
    }

    private void forgetAll() {
        for (UnitMap map : new @Nullable UnitMap[] {listed, unlisted}) {
            if (map != null) {
                map.forgetUnits();
            }
        }
        file.forgetAll();
        idleDecoder.set(null);
    }

    /**
     * Starts to inflate a small file while the batch is still being sorted by unit. It may inflate more than is needed.
     */
    private void inflateSmallFile() {
        try {
            if (file.info().size() < SMALL_FILE) {
                inflateAhead(Long.MAX_VALUE);
            }
        } catch (InputException e) {
            file.context().damaged(e);
        }
    }

    /** Inflates up to a unit. The other sections follow the order of the units, so the same share of each is needed. */
    private void inflateAhead(long unitOffset) {
        try {
            Bytes info = file.info();
            info.prefetch(unitOffset);
            double share = Math.min(1, (double) unitOffset / info.size());
            for (DwarfSection section : ALONGSIDE_UNITS) {
                Bytes bytes = file.section(section);
                long end = (long) (bytes.size() * share);
                if (info.size() < SMALL_FILE) {
                    bytes.prefetch(end);
                } else if (end > 0) {
                    // More threads would only take time from the one that inflates the units.
                    bytes.reader(end - 1).u8();
                }
            }
        } catch (InputException e) {
            file.context().damaged(e);
        }
    }

    private @Nullable Claim claimAt(long address) {
        Claim claim = listed().claimAt(address);
        return claim != null ? claim : unlisted().claimAt(address);
    }

    private UnitMap listed() {
        UnitMap result = listed;
        return result != null ? result : readListed();
    }

    private synchronized UnitMap readListed() {
        if (listed == null) {
            listed = UnitMap.listed(file);
        }
        return listed;
    }

    /** Finding the units that are not listed means inflating all of them, so it waits for an address that needs it. */
    private UnitMap unlisted() {
        UnitMap result = unlisted;
        return result != null ? result : readUnlisted();
    }

    private synchronized UnitMap readUnlisted() {
        if (unlisted == null) {
            unlisted = listed().unlisted(file);
        }
        return unlisted;
    }

    private UnitDecoder takeDecoder() {
        UnitDecoder decoder = idleDecoder.getAndSet(null);
        return decoder != null ? decoder : new UnitDecoder();
    }
}

package dev.objlens.unwind;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.bytes.TableCache;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.unwind.cfi.CallFrameSection;
import dev.objlens.unwind.cfi.CfaRow;
import dev.objlens.unwind.cfi.Fde;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The call frame information of one binary, by link address. It looks in {@code .eh_frame} first, and then in the
 * {@code .debug_frame} of the binary or of its debug file. Nothing is read before it is needed. Threads may share it.
 */
public final class CallFrames {
    /** When this many rows are decoded, they are dropped, and decoded again as they are needed. */
    private static final int CACHED_ROWS = 1 << 16;

    /** Larger FDEs are kept unless memory is short, since decoding one again for each frame of a stack could take minutes. */
    private static final int LARGE_FDE_SIZE = 16 << 10;

    private static final int LARGE_ROW_LIMIT = 1 << 19;

    private static final int FEWEST_RECENT_RULES = 1 << 8;
    private static final int MOST_RECENT_RULES = 1 << 18;
    private static final int ROW_BYTES = 128;

    /** A decoded FDE, or why it cannot be decoded. */
    private record DecodedFde(
            Fde fde, List<CfaRow> rows, @Nullable InputException damage) {
        CfaRow rowAt(long address) {
            if (damage != null) {
                throw damage;
            }
            int low = 0;
            int high = rows.size() - 1;
            while (low < high) {
                int middle = (low + high + 1) >>> 1;
                if (Long.compareUnsigned(rows.get(middle).start() - fde.start(), address - fde.start()) <= 0) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            return rows.get(low);
        }
    }

    /** A section that is looked for at its first use, and its decoded FDEs by their offsets. */
    private final class Table {
        private final Supplier<@Nullable CallFrameSection> finder;
        private final Map<Long, DecodedFde> functions = new ConcurrentHashMap<>();
        private final Map<Long, DecodedFde> largeFunctions = new ConcurrentHashMap<>();
        private boolean wasSought;
        private @Nullable CallFrameSection found;
        private @Nullable InputException damage;

        Table(Supplier<@Nullable CallFrameSection> finder) {
            this.finder = finder;
        }

        @Nullable
        DecodedFde functionAt(long address) {
            CallFrameSection section = section();
            Fde fde = section == null ? null : section.find(address);
            if (section == null || fde == null) {
                return null;
            }
            boolean isLarge = fde.length() > LARGE_FDE_SIZE;
            Map<Long, DecodedFde> cache = isLarge ? largeFunctions : functions;
            DecodedFde function = cache.get(fde.offset());
            if (function == null) {
                if (isLarge && largeRows.get() > LARGE_ROW_LIMIT) {
                    throw section.bytes().error(fde.offset(), "the large FDEs have over " + LARGE_ROW_LIMIT + " rows");
                }
                function = decode(section, fde);
                if (isLarge) {
                    largeRows.addAndGet(function.rows().size() + 1);
                } else if (cachedRows.addAndGet(function.rows().size() + 1) > CACHED_ROWS) {
                    dropRows();
                }
                account();
                cache.put(fde.offset(), function);
            }
            return function;
        }

        private synchronized @Nullable CallFrameSection section() {
            if (!wasSought) {
                try {
                    found = finder.get();
                } catch (InputException e) {
                    damage = e;
                }
                wasSought = true;
            }
            if (damage != null) {
                throw damage;
            }
            return found;
        }
    }

    private final Table ehFrame;
    private final Table debugFrame;
    private final @Nullable Processor processor;
    private final @Nullable UndescribedCode undescribed;
    private final @Nullable GoCode go;
    private final AtomicLong cachedRows = new AtomicLong();
    private final AtomicLong largeRows = new AtomicLong();
    private final AtomicLong countedBytes = new AtomicLong();
    private final TableCache tables;

    /**
     * Recent answers, in a direct-mapped table by link address, which serves every process that maps this binary.
     * Threads race on it and on its count of misses without harm, since rules are immutable.
     */
    private @Nullable UnwindRule[] recentRules = new UnwindRule[FEWEST_RECENT_RULES];

    private int misses;

    private CallFrames(
            Supplier<@Nullable CallFrameSection> ehFrame,
            Supplier<@Nullable CallFrameSection> debugFrame,
            @Nullable ObjectFile file,
            GoFrameTable goFrames,
            Lifetime lifetime) {
        this.ehFrame = new Table(ehFrame);
        this.debugFrame = new Table(debugFrame);
        this.processor = file == null ? null : Processor.of(file.architecture(), file.addressSize());
        this.undescribed = file == null || processor == null ? null : new UndescribedCode(file, processor);
        this.go = file == null || processor == null ? null : GoCode.of(file, processor, goFrames);
        this.tables = lifetime.cache(this::dropAll);
    }

    /** Returns the information in one file. */
    public static CallFrames of(ObjectFile file) {
        return of(file, () -> null);
    }

    /**
     * Returns the information in a binary and its debug file.
     *
     * @param debugFile asked at most once, at the first address that {@code .eh_frame} does not cover
     */
    public static CallFrames of(ObjectFile file, Supplier<@Nullable ObjectFile> debugFile) {
        return of(file, debugFile, _ -> null);
    }

    /**
     * Like {@link #of(ObjectFile, Supplier)}, with the table of a Go program, which {@link #ruleAt} prefers to {@code
     * .debug_frame}. A walk ends in a Go program that has neither.
     */
    public static CallFrames of(ObjectFile file, Supplier<@Nullable ObjectFile> debugFile, GoFrameTable goFrames) {
        return new CallFrames(
                () -> CallFrameSection.ehFrame(file),
                () -> debugFrame(file, debugFile),
                file,
                goFrames,
                file.bytes().lifetime());
    }

    /** Returns the information in one section, such as the one that a JIT compiler wrote for its code. */
    public static CallFrames of(CallFrameSection section) {
        return new CallFrames(
                () -> section, () -> null, null, _ -> null, section.bytes().lifetime());
    }

    /**
     * Returns the row of the table that covers a link address, or null.
     *
     * @throws InputException if the entry that covers it is damaged
     */
    public @Nullable CfaRow rowAt(long linkAddress) {
        DecodedFde function = ehFrame.functionAt(linkAddress);
        function = function != null ? function : debugFrame.functionAt(linkAddress);
        return function == null ? null : function.rowAt(linkAddress);
    }

    /** Returns what a {@link CodeMap} answers for the code at a link address. Damage makes a rule that ends the walk. */
    public UnwindRule ruleAt(long linkAddress) {
        @Nullable UnwindRule[] recent = recentRules;
        // Code is dense, so the low bits of its addresses spread well.
        int slot = (int) (linkAddress ^ (linkAddress >>> 16)) & (recent.length - 1);
        UnwindRule rule = recent[slot];
        if (rule == null || rule.linkAddress != linkAddress) {
            rule = findRule(linkAddress).at(linkAddress);
            recent[slot] = rule;
            if (++misses > recent.length / 2 && recent.length < MOST_RECENT_RULES) {
                recentRules = new UnwindRule[4 * recent.length];
                misses = 0;
                account();
            }
        }
        // Callers may compare with the constant.
        return rule.kind == UnwindRule.Kind.NO_CFI ? UnwindRule.NO_CFI : rule;
    }

    /** Tells the run's memory account of any growth beyond the most that it has been told of. */
    private void account() {
        long bytes = ROW_BYTES * (cachedRows.get() + largeRows.get() + recentRules.length / 2);
        long counted = countedBytes.get();
        if (bytes > counted && countedBytes.compareAndSet(counted, bytes)) {
            tables.add(bytes - counted);
        }
    }

    /** Gives way when memory is short. */
    private void dropAll() {
        dropRows();
        ehFrame.largeFunctions.clear();
        debugFrame.largeFunctions.clear();
        largeRows.set(0);
        recentRules = new UnwindRule[FEWEST_RECENT_RULES];
        countedBytes.set(0);
    }

    private UnwindRule findRule(long linkAddress) {
        try {
            DecodedFde function = ehFrame.functionAt(linkAddress);
            UnwindRule known = knownRule(function, linkAddress);
            if (known != null) {
                return known;
            }
            function = function != null ? function : debugFrame.functionAt(linkAddress);
            if (function != null) {
                if (go != null && go.startsStackSwitch(function.fde().start())) {
                    return UnwindRule.DEAD_END;
                }
                return UnwindRule.of(
                        function.rowAt(linkAddress),
                        function.fde().cie().returnAddressRegister(),
                        function.fde().cie().isSignalFrame());
            }
            if (go != null) {
                // Go's leaf functions and prologues have no frame record, so the frame pointer would skip their
                // callers.
                return UnwindRule.DEAD_END;
            }
            return undescribed != null && undescribed.isNearEntryPoint(linkAddress)
                    ? UnwindRule.ENTRY_POINT
                    : UnwindRule.NO_CFI;
        } catch (InputException damage) {
            return UnwindRule.BAD_CFI;
        }
    }

    private void dropRows() {
        ehFrame.functions.clear();
        debugFrame.functions.clear();
        cachedRows.set(0);
    }

    /** Returns the rule of code that is known by its instructions or from Go's table, where .eh_frame has no useful one. */
    private @Nullable UnwindRule knownRule(@Nullable DecodedFde function, long address) {
        if (undescribed == null) {
            return null;
        }
        if (function != null) {
            boolean isX86 = processor == Processor.X86_64 || processor == Processor.X86;
            return function.fde().cie().isSignalFrame() && !isX86 ? undescribed.signalTrampolineAt(address) : null;
        }
        UnwindRule rule = undescribed.pltAt(address);
        rule = rule != null ? rule : undescribed.signalTrampolineAt(address);
        rule = rule != null || go == null ? rule : go.ruleAt(address);
        return rule != null ? rule : undescribed.libraryCodeAt(address);
    }

    private static @Nullable CallFrameSection debugFrame(ObjectFile file, Supplier<@Nullable ObjectFile> debugFile) {
        ObjectFile holder = file.hasDebugSection(".debug_frame") ? file : debugFile.get();
        return holder == null ? null : CallFrameSection.debugFrame(holder);
    }

    private static DecodedFde decode(CallFrameSection section, Fde fde) {
        try {
            return new DecodedFde(fde, section.rows(fde), null);
        } catch (InputException damage) {
            return new DecodedFde(fde, List.of(), damage);
        }
    }
}

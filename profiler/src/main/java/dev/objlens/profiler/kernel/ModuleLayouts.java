package dev.objlens.profiler.kernel;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.object.Architecture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a module's code may have been laid out. The kernel puts the executable sections one after another
 * in the order of the file, without the init code. On most architectures but x86 it first grows some of them, to hold
 * stubs for calls that are out of reach.
 */
public final class ModuleLayouts {
    /** The offset of a section that is not among the code, or whose place cannot be worked out. */
    public static final long UNPLACED = -1;

    private static final String PLT = ".plt";
    private static final String TRAMPOLINES = ".text.ftrace_trampoline";

    /** The sections that some architecture's {@code module_frob_arch_sections} grows. */
    private static final Set<String> GROWN = Set.of(PLT, TRAMPOLINES, ".stubs", ".plt.idx", ".ftrace_trampoline");

    /** {@code L1_CACHE_BYTES} on arm64. */
    private static final int PLT_ALIGNMENT = 64;

    /** Whether the processor has Cortex-A53 erratum 843419, which makes the kernel align and pad code that uses ADRP. */
    public enum Erratum {
        PRESENT,
        ABSENT,
        UNKNOWN;

        /** Takes the MIDR register of the first core, which is perf's "cpuid" on arm64. */
        public static Erratum of(@Nullable String midr) {
            if (midr == null || !midr.matches("0x\\p{XDigit}{16}")) {
                return UNKNOWN;
            }
            // The implementer is in bits 31 to 24, and the part in bits 15 to 4.
            return switch ((int) Long.parseUnsignedLong(midr.substring(2), 16) & 0xff00_fff0) {
                // Cortex-A53, and Kryo 2xx Silver, which is derived from it.
                case 0x4100_d030, 0x5100_8010 -> PRESENT;
                // Cortex-A57, A72, A73 and Kryo 2xx Gold, which may share a chip with those.
                case 0x4100_d070, 0x4100_d080, 0x4100_d090, 0x5100_8000 -> UNKNOWN;
                default -> ABSENT;
            };
        }
    }

    private final ElfFile module;
    private final String vermagic;

    private ModuleLayouts(ElfFile module) {
        this.module = module;
        this.vermagic = vermagic(module);
    }

    /** Returns the distinct layouts that are possible. Each has, by section index, the offset from the module's base. */
    public static List<long[]> of(ElfFile module, Erratum erratum) {
        ModuleLayouts layouts = new ModuleLayouts(module);
        if (module.architecture() != Architecture.AARCH64 || !Arm64Plt.canCount(module)) {
            return List.of(layouts.place(new IntLongHashMap(), new IntLongHashMap()));
        }
        List<long[]> found = new ArrayList<>();
        for (Erratum assumed :
                erratum == Erratum.UNKNOWN ? List.of(Erratum.ABSENT, Erratum.PRESENT) : List.of(erratum)) {
            Arm64Plt plt = new Arm64Plt(module, assumed == Erratum.PRESENT);
            for (int trampolines : layouts.trampolineCounts()) {
                long[] layout = layouts.placeArm64(plt, trampolines);
                if (found.stream().noneMatch(known -> Arrays.equals(known, layout))) {
                    found.add(layout);
                }
            }
        }
        return found;
    }

    /** Tells whether a section is part of the code that stays loaded. */
    static boolean isCoreCode(ElfSection section) {
        return section.has(Elf.SHF_ALLOC)
                && section.has(Elf.SHF_EXECINSTR)
                && !section.name().startsWith(".init");
    }

    /** Tells whether a layout places all of a module's own code. */
    public static boolean isComplete(ElfFile module, long[] layout) {
        for (ElfSection section : module.sectionHeaders()) {
            if (isCoreCode(section) && !GROWN.contains(section.name()) && layout[section.index()] == UNPLACED) {
                return false;
            }
        }
        return true;
    }

    private long[] placeArm64(Arm64Plt plt, int trampolines) {
        IntLongHashMap sizes = new IntLongHashMap();
        IntLongHashMap alignments = new IntLongHashMap(plt.raisedAlignments);
        for (ElfSection section : module.sectionHeaders()) {
            if (section.name().equals(PLT)) {
                // One entry is spare.
                sizes.put(section.index(), (plt.entries + 1) * Arm64Plt.ENTRY_SIZE);
                alignments.put(section.index(), PLT_ALIGNMENT);
            } else if (section.name().equals(TRAMPOLINES)) {
                sizes.put(section.index(), (long) trampolines * Arm64Plt.ENTRY_SIZE);
                alignments.put(section.index(), Integer.BYTES);
            }
        }
        return place(sizes, alignments);
    }

    /**
     * Lays out the sections, with the sizes and alignments that the kernel overrides, by section index. Nothing is placed
     * after a section that grows by an unknown amount.
     */
    private long[] place(IntLongHashMap sizes, IntLongHashMap alignments) {
        long[] offsets = new long[module.sectionHeaders().size()];
        Arrays.fill(offsets, UNPLACED);
        // A kernel that cannot unload modules drops their exit code with the init code.
        boolean keepsExitCode = vermagic.isEmpty() || vermagic.contains(" mod_unload");
        long free = 0;
        for (ElfSection section : module.sectionHeaders()) {
            int index = section.index();
            boolean isGrown = GROWN.contains(section.name());
            if (isGrown && !sizes.containsKey(index)) {
                break;
            }
            if (isGrown
                    || (isCoreCode(section) && (keepsExitCode || !section.name().startsWith(".exit")))) {
                long alignment = Math.max(Math.max(section.alignment(), alignments.get(index)), 1);
                long start = (free + alignment - 1) & -alignment;
                offsets[index] = isGrown ? UNPLACED : start;
                free = start + sizes.getOrDefault(index, section.size());
            }
        }
        return offsets;
    }

    /** Returns the possible values of {@code NR_FTRACE_PLTS}, which was 2 from Linux 5.5 to 6.1, and else is 1. */
    private List<Integer> trampolineCounts() {
        String[] numbers = vermagic.split("\\D", 3);
        if (numbers.length < 3 || !numbers[0].matches("\\d{1,3}") || !numbers[1].matches("\\d{1,3}")) {
            return List.of(1, 2);
        }
        int version = Integer.parseInt(numbers[0]) * 1000 + Integer.parseInt(numbers[1]);
        return List.of(version >= 5_005 && version <= 6_001 ? 2 : 1);
    }

    /** Returns the release and the features of the kernel that the module was built for, or "". */
    private static String vermagic(ElfFile module) {
        ElfSection info = module.section(".modinfo");
        if (info != null && info.type() != Elf.SHT_NOBITS) {
            for (ByteReader in = module.contents(info).reader(0); in.hasRemaining(); ) {
                String entry = in.string();
                if (entry.startsWith("vermagic=")) {
                    return entry.substring("vermagic=".length());
                }
            }
        }
        return "";
    }
}

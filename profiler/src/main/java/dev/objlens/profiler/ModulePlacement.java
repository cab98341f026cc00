package dev.objlens.profiler;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.elf.ElfSymbols;
import dev.objlens.common.object.Section;
import dev.objlens.common.util.UnsignedKeys;
import dev.objlens.profiler.kernel.ModuleLayouts;
import dev.objlens.profiler.kernel.ModuleLayouts.Erratum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Leads from a kernel module's mapping to its sections. A section whose place is in doubt is left out. */
final class ModulePlacement implements Placement {
    private static final int PAGE = 4096;

    private record Placed(Section section, long start) {}

    private final Overlay<Placed> sections = new Overlay<>();
    private final boolean isComplete;

    private ModulePlacement(ElfFile file, long[] layout) {
        for (ElfSection header : file.sectionHeaders()) {
            long start = layout[header.index()];
            if (start != ModuleLayouts.UNPLACED && UnsignedKeys.below(start, start + header.size())) {
                sections.put(
                        start, start + header.size(), new Placed(file.sections().get(header.index()), start));
            }
        }
        isComplete = ModuleLayouts.isComplete(file, layout);
    }

    /**
     * Where the layout depends on the processor, a list of symbols decides, or else the processor's id.
     *
     * @param symbols gives the kernel's list of symbols, from any boot, if there is one
     */
    static ModulePlacement of(ElfFile file, Image module, Supplier<@Nullable Kallsyms> symbols) {
        List<long[]> layouts = new ArrayList<>(ModuleLayouts.of(file, Erratum.UNKNOWN));
        if (layouts.size() > 1) {
            Kallsyms list = symbols.get();
            Map<String, Long> listed =
                    list == null ? Map.of() : list.functionsOf(ImageNames.kernelModuleName(module.name()));
            Image kernel = module.parent();
            if (listed.isEmpty()) {
                layouts = ModuleLayouts.of(file, Erratum.of(kernel == null ? null : kernel.processor()));
            } else {
                layouts.removeIf(layout -> !agrees(file, layout, listed));
            }
        }
        return new ModulePlacement(file, common(layouts, file.sectionHeaders().size()));
    }

    /** A module's base is the start of a page, so in every boot a function lies at the same place in its page. */
    private static boolean agrees(ElfFile file, long[] layout, Map<String, Long> listed) {
        ElfSection table = file.firstSectionOfType(Elf.SHT_SYMTAB);
        if (table == null) {
            return true;
        }
        for (ElfSymbols symbol = file.symbols(table); symbol.next(); ) {
            int section = symbol.shndx();
            Long address = symbol.type() == Elf.STT_FUNC && section < layout.length ? listed.get(symbol.name()) : null;
            if (address != null
                    && layout[section] != ModuleLayouts.UNPLACED
                    && (address - layout[section] - symbol.value()) % PAGE != 0) {
                return false;
            }
        }
        return true;
    }

    /** Returns the layout that places just the sections on which all agree. */
    private static long[] common(List<long[]> layouts, int sectionCount) {
        long[] common = new long[sectionCount];
        for (int i = 0; i < sectionCount; i++) {
            common[i] = layouts.isEmpty() ? ModuleLayouts.UNPLACED : layouts.getFirst()[i];
            for (long[] layout : layouts) {
                common[i] = layout[i] == common[i] ? common[i] : ModuleLayouts.UNPLACED;
            }
        }
        return common;
    }

    /** A module is not linked, so it has none. */
    @Override
    public OptionalLong linkAddress(Mapping mapping, long address) {
        return OptionalLong.empty();
    }

    @Override
    public OptionalLong moveTo(FrameCursor cursor, Mapping mapping, long address) {
        long offset = address - mapping.start();
        Placed placed = sections.at(offset);
        return placed != null && cursor.moveTo(placed.section(), offset - placed.start())
                ? OptionalLong.of(placed.section().statedAddress() + offset - placed.start())
                : OptionalLong.empty();
    }

    @Override
    public boolean isComplete() {
        return isComplete;
    }
}

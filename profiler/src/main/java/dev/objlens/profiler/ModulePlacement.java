package dev.objlens.profiler;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.object.Section;
import java.util.OptionalLong;

/** Places a kernel module's code as the kernel does: its executable sections one after another, without the init code. */
final class ModulePlacement implements BinarySource.Placement {
    private record Placed(Section section, long start) {}

    private final Overlay<Placed> sections = new Overlay<>();

    ModulePlacement(ElfFile module) {
        long free = 0;
        for (ElfSection header : module.sectionHeaders()) {
            if (header.has(Elf.SHF_ALLOC)
                    && header.has(Elf.SHF_EXECINSTR)
                    && !header.name().startsWith(".init")) {
                long start = free + (-free & Math.max(header.alignment() - 1, 0));
                free = start + header.size();
                if (Long.compareUnsigned(start, free) < 0) {
                    sections.put(start, free, new Placed(module.sections().get(header.index()), start));
                }
            }
        }
    }

    @Override
    public OptionalLong moveTo(FrameCursor cursor, Mapping mapping, long address) {
        long offset = address - mapping.start();
        Placed placed = sections.at(offset);
        return placed != null && cursor.moveTo(placed.section(), offset - placed.start())
                ? OptionalLong.of(placed.section().statedAddress() + offset - placed.start())
                : OptionalLong.empty();
    }
}

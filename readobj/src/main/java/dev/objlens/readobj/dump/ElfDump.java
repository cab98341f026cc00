package dev.objlens.readobj.dump;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import java.util.ArrayList;
import java.util.List;

/** Prints the parts of one ELF file. */
final class ElfDump {
    private final Dump dump;
    private final ElfFile file;

    ElfDump(Dump dump, ElfFile file) {
        this.dump = dump;
        this.file = file;
    }

    String loadName() {
        try {
            return new ElfDynamicDump(dump, file).loadName();
        } catch (InputException e) {
            dump.faults.note(e);
            return ElfDynamicDump.NO_LOAD_NAME;
        }
    }

    void print(Part part) {
        switch (part) {
            case FILE_HEADER -> new ElfHeaderDump(dump, file).printFileHeader();
            case SECTIONS -> new ElfHeaderDump(dump, file).printSections();
            case PROGRAM_HEADERS -> new ElfHeaderDump(dump, file).printSegments();
            case DYNAMIC_TABLE -> new ElfDynamicDump(dump, file).printTable();
            case NEEDED_LIBRARIES -> new ElfDynamicDump(dump, file).printNeededLibraries();
            case RELOCATIONS -> new ElfRelocationDump(dump, file).printSections();
            case DYNAMIC_RELOCATIONS -> new ElfRelocationDump(dump, file).printDynamic();
            case SYMBOLS -> ElfSymbolDump.printStatic(dump, file);
            case DYNAMIC_SYMBOLS -> ElfSymbolDump.printDynamic(dump, file);
            case STRING_DUMP, HEX_DUMP ->
                SectionDump.print(dump, part, file.bytes().name(), sections());
            case NOTES -> new ElfNoteDump(dump, file).print();
            case MACHO_SEGMENTS, STACK_MAPS -> {}
        }
    }

    private List<SectionDump.Source> sections() {
        boolean decompress = dump.request.decompress();
        List<SectionDump.Source> sources = new ArrayList<>();
        for (ElfSection section : file.sectionHeaders()) {
            sources.add(new SectionDump.Source(
                    section.index(),
                    section.name(),
                    section.address(),
                    () -> decompress ? file.decompressedContents(section) : file.contents(section)));
        }
        return sources;
    }
}

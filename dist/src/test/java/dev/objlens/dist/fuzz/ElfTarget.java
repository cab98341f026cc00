package dev.objlens.dist.fuzz;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.debugfile.SupplementLink;
import dev.objlens.common.elf.ElfDynamic;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfRelocations;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.elf.ElfSymbols;
import dev.objlens.common.elf.ElfVersions;
import java.io.IOException;
import java.util.List;

/** ELF's tables, compressed sections, relocations, MiniDebugInfo and links to debug files. */
final class ElfTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                "debugfile/prog",
                "debugfile/noid",
                "debugfile/mini",
                "debugfile/dwz",
                "debugfile/sup",
                "debugfile/prog.compressed",
                "readobj/files/libsample.so",
                "readobj/files/no-sections.so",
                "readobj/files/android-rela.so",
                "readobj/files/i386-relr.so",
                "readobj/files/crel.o",
                "readobj/files/compressed.o",
                "readobj/files/notes.o",
                "symbolize/cases/object-mips/calc.o",
                "symbolize/cases/object-zlib/calc.o",
                "symbolize/cases/object-loongarch/calc.o",
                "symbolize/cases/ppc64-symtab/prog",
                "symbolize/cases/zdebug/prog",
                "symbolize/cases/zstd/prog",
                "stubs/i386-mold.so",
                "stubs/aarch64-lld.so");
    }

    @Override
    void run(Trial trial) throws IOException {
        Binaries.place(trial, "debugfile", "prog.debug", "noid.debug", "dwz.common", "sup.common");
        Bytes bytes = trial.bytes();
        ElfFile file = ElfFile.salvage(bytes, Trial::checkMessage);
        Binaries.read(file);
        Trial.attempt(() -> SupplementLink.of(file));
        Trial.attempt(() -> readDynamic(file));
        for (ElfSection section : file.sectionHeaders()) {
            if (file.holdsRelocations(section)) {
                Trial.attempt(() -> {
                    ElfRelocations table = file.relocations(section);
                    for (int left = 1000; left > 0 && table.next(); left--) {
                        table.offset();
                    }
                });
            }
        }
        Binaries.symbolize(trial, bytes, Binaries.OPTIONS);
    }

    private static void readDynamic(ElfFile file) {
        ElfDynamic dynamic = file.dynamic();
        ElfSymbols symbols = dynamic == null ? null : dynamic.symbols();
        ElfVersions versions = new ElfVersions(file);
        while (symbols != null && symbols.next()) {
            versions.of(symbols.index());
        }
    }
}

package dev.objlens.dist.fuzz;

import dev.objlens.common.archive.Containers;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.macho.ChainedFixups;
import dev.objlens.common.macho.DebugMap;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.macho.MachOSection;
import java.io.IOException;
import java.util.List;

/** Mach-O's tables, universal files, chained fixups and the debug map. */
final class MachOTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                "symbolize/cases/macho-debug-map/prog",
                "symbolize/cases/macho-debug-map/arm64/main.o",
                "stackmaps/special/chained.dylib",
                "readobj/files/universal64",
                "readobj/files/macho-x86_64.o",
                "readobj/files/macho-armv7.o",
                "readobj/files/macho-powerpc.o",
                "stubs/x86_64.dylib");
    }

    @Override
    void run(Trial trial) throws IOException {
        Binaries.place(trial, "symbolize/cases/macho-debug-map", "arm64/main.o", "arm64/libcalc.a");
        Bytes bytes = trial.bytes();
        Containers.forEachFile(bytes, part -> read(MachOFile.parse(part)), Trial::checkMessage);
        Binaries.symbolize(trial, bytes, Binaries.OPTIONS.withArchitecture("arm64"));
    }

    private static void read(MachOFile file) {
        Binaries.read(file);
        Trial.attempt(() -> DebugMap.read(file));
        for (MachOSection section : file.sectionHeaders()) {
            Trial.attempt(() -> {
                Bytes contents = file.relocatedContents(section);
                ChainedFixups fixups = ChainedFixups.of(file, section);
                for (long at = 0; fixups != null && at < Math.min(contents.size(), 256); at += Long.BYTES) {
                    fixups.decode(contents.reader(at).u64());
                }
            });
        }
    }
}

package dev.objlens.addr2line.program;

import dev.objlens.addr2line.go.GoSource;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.object.ObjectFile;
import java.nio.file.Path;

/** The debug data of a binary for which no DWARF was found. */
final class OtherSources {
    private OtherSources() {}

    static DebugSource of(Path path, ObjectFile file, DebugSearch search, PrefixMap prefixes, DamageLog damage) {
        try {
            DebugSource source = GoSource.of(file, prefixes::sourceFile, damage::report);
            if (source == null && file instanceof MachOFile machO) {
                source = DebugMapSource.of(path, machO, search, prefixes, damage);
            }
            return source != null ? source : DebugSource.NONE;
        } catch (InputException e) {
            damage.report(e);
            return DebugSource.NONE;
        }
    }
}

package dev.objlens.addr2line;

import dev.objlens.addr2line.index.IndexFolder;
import dev.objlens.addr2line.index.IndexSearch;
import dev.objlens.addr2line.index.StoredIndex;
import dev.objlens.addr2line.program.BinaryProgram;
import dev.objlens.addr2line.program.DamageLog;
import dev.objlens.addr2line.program.HeldWarnings;
import dev.objlens.addr2line.program.Program;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.DebugSearch.Found;
import dev.objlens.common.macho.UniversalFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import java.nio.file.Path;

/** Opens one program as the options say: from its index if one fits, and otherwise from its files. */
final class Programs {
    private final SymbolizerOptions options;
    private final Lifetime lifetime;
    private final DamageLog damage;
    private final HeldWarnings warnings;
    private final DebugSearch search;
    private final IndexSearch indexes;

    Programs(SymbolizerOptions options, Lifetime lifetime) {
        this.options = options;
        this.lifetime = lifetime;
        this.damage = new DamageLog(options.damageListener);
        this.warnings = new HeldWarnings(options.search.listener());
        this.search = options.search.withListener(warnings);
        IndexFolder folder = options.cache == null ? null : IndexFolder.in(options.cache);
        this.indexes = new IndexSearch(options.indexes, folder, options.prefixes, damage, options.search.listener());
    }

    Program open(Path binary) {
        Path path = DebugSearch.dwarfFileOf(binary);
        Bytes bytes = Bytes.map(path, lifetime);
        return StoredIndex.recognizes(bytes) ? indexes.alone(new StoredIndex(bytes)) : preferIndex(parse(path, bytes));
    }

    Program open(BuildId id) {
        Found found = search.byBuildId(id, lifetime);
        if (found != null) {
            return preferIndex(found);
        }
        Program indexed = options.usesIndex ? indexes.find(id, lifetime) : null;
        warnings.release(indexed == null);
        if (indexed == null) {
            throw new InputException("build id " + id, "no debug file found");
        }
        return indexed;
    }

    /** Opens a file, or an image in memory, with no regard to indexes. */
    BinaryProgram openUnindexed(Path path, Bytes bytes) {
        BinaryProgram program = unindexed(parse(path, bytes));
        warnings.release(true);
        return program;
    }

    /** Tells whether debug data has proved to be missing or damaged since the program was opened. */
    boolean missedDebugData() {
        return warnings.warnedSinceRelease() || !damage.isEmpty();
    }

    private Found parse(Path path, Bytes bytes) {
        return new Found(path, ObjectFile.parse(UniversalFile.select(bytes, options.architecture)));
    }

    private Program preferIndex(Found binary) {
        BinaryProgram local = unindexed(binary);
        Program indexed = options.usesIndex && !options.symbolsOnly ? indexes.find(local) : null;
        // That the debug file is missing is no news to someone who has shipped an index in its place.
        warnings.release(indexed == null || !indexed.hasDebugData());
        return indexed != null ? indexed : local;
    }

    private BinaryProgram unindexed(Found binary) {
        return new BinaryProgram(binary.path(), binary.file(), search, options.prefixes, damage, options.symbolsOnly);
    }
}

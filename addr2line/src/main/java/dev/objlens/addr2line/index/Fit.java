package dev.objlens.addr2line.index;

import dev.objlens.addr2line.index.IndexedProgram.Symbols;
import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.program.BinaryProgram;
import dev.objlens.addr2line.symbols.SymbolTable;
import dev.objlens.common.debugfile.DebugSearch.Found;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.SymbolVisitor;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Decides whether an index says what a program's own files would. */
final class Fit {
    private Fit() {}

    /** Returns whose symbols to use with an index, or null if it does not fit. */
    static @Nullable Symbols of(StoredIndex index, BinaryProgram local, boolean placedByUser) {
        Description made = index.description();
        Found binary = local.binary();
        if (!Objects.equals(made.buildId(), local.layout().buildId())) {
            return null;
        }
        if (!made.partial() && made.holder().matches(local.holder())) {
            return made.binary().isUntouched(binary) ? Symbols.STORED : Symbols.LOCAL;
        }
        // Otherwise the index may only stand in for debug data that is not here.
        if (!made.hasDebugData() || local.hasDwarf() || (made.partial() && local.hasDebugData())) {
            return null;
        }
        boolean same = made.binary().isUntouched(binary)
                || (hasSameCode(made, binary.file(), placedByUser) && knowsFunctions(index, binary.file()));
        return same ? Symbols.BOTH : null;
    }

    private static boolean hasSameCode(Description made, ObjectFile binary, boolean placedByUser) {
        long code = Fingerprint.ofCode(binary);
        if (code == Fingerprint.NO_CODE || made.code() == Fingerprint.NO_CODE) {
            return made.buildId() != null;
        }
        // Equal code does not mean equal lines, so without an id it takes the user's word too.
        return code == made.code() && (made.buildId() != null || placedByUser);
    }

    /** A rebuild can rename a function and leave its code alone. */
    private static boolean knowsFunctions(StoredIndex index, ObjectFile binary) {
        if (!binary.hasSymbolTable()) {
            return true;
        }
        SymbolTable stored = index.symbols();
        AtomicBoolean known = new AtomicBoolean(true);
        binary.forEachSymbol((address, _, kind, _, names, nameOffset) -> {
            if (kind == SymbolVisitor.Kind.FUNCTION
                    && stored.hasCodeAt(address)
                    && !stored.has(address, Name.read(names.reader(nameOffset)))) {
                known.set(false);
            }
        });
        return known.get();
    }
}

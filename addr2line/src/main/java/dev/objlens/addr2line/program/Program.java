package dev.objlens.addr2line.program;

import dev.objlens.addr2line.symbols.SymbolTable;
import dev.objlens.addr2line.table.DebugSource;

/** Everything that a lookup reads. Threads share it. */
public interface Program {
    Layout layout();

    DebugSource source();

    /** Returns the symbols, which are read at the first call. */
    SymbolTable symbols();

    boolean hasDebugData();

    /** Tells whether any damage has come to light so far. */
    boolean isDamaged();
}

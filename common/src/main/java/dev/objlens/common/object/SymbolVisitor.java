package dev.objlens.common.object;

import dev.objlens.common.bytes.Bytes;

/** Receives a file's symbols without an object being made for each. */
public interface SymbolVisitor {
    /** About how many bytes a visitor keeps of each symbol, by which a table too large for the heap is refused. */
    int HEAP_PER_SYMBOL = 96;

    /** What a symbol names. */
    enum Kind {
        FUNCTION,
        DATA,
        /** A place with no stated type, as in hand-written assembly. */
        LABEL,
        /** The source file of the local symbols that follow. */
        FILE
    }

    /** Who can see a symbol. */
    enum Binding {
        LOCAL,
        WEAK,
        GLOBAL
    }

    /** Hears that up to this many symbols follow. */
    default void expect(long count) {}

    /**
     * Receives one symbol.
     *
     * @param address the link address of its first byte; for a function, of its code, without any mode bit
     * @param size its size in bytes, or 0 if the file does not say
     * @param names the table in which its NUL-terminated name lies, as the compiler mangled it
     */
    void visit(long address, long size, Kind kind, Binding binding, Bytes names, long nameOffset);
}

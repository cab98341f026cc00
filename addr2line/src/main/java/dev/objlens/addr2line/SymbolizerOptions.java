package dev.objlens.addr2line;

import dev.objlens.addr2line.program.PrefixMap;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a {@link Symbolizer} finds and reads debug data. Immutable. */
public final class SymbolizerOptions {
    private static final SymbolizerOptions STANDARD =
            new SymbolizerOptions(DebugSearch.standard(), null, PrefixMap.NONE, damage -> {}, false);

    final DebugSearch search;
    final @Nullable String architecture;
    final PrefixMap prefixes;
    final Consumer<InputException> damageListener;
    final boolean symbolsOnly;

    private SymbolizerOptions(
            DebugSearch search,
            @Nullable String architecture,
            PrefixMap prefixes,
            Consumer<InputException> damageListener,
            boolean symbolsOnly) {
        this.search = search;
        this.architecture = architecture;
        this.prefixes = prefixes;
        this.damageListener = damageListener;
        this.symbolsOnly = symbolsOnly;
    }

    /** Returns the options that look beside the binary and in {@code /usr/lib/debug}, and use no network. */
    public static SymbolizerOptions standard() {
        return STANDARD;
    }

    public DebugSearch search() {
        return search;
    }

    public SymbolizerOptions withSearch(DebugSearch newSearch) {
        return new SymbolizerOptions(newSearch, architecture, prefixes, damageListener, symbolsOnly);
    }

    /** Picks the slice of a universal Mach-O file, such as {@code arm64}. */
    public SymbolizerOptions withArchitecture(@Nullable String name) {
        return new SymbolizerOptions(search, name, prefixes, damageListener, symbolsOnly);
    }

    /** Adds a folder to replace at the start of source and {@code .dwo} paths. Of those that fit, the last added wins. */
    public SymbolizerOptions withPrefixMap(String from, String to) {
        return new SymbolizerOptions(search, architecture, prefixes.with(from, to), damageListener, symbolsOnly);
    }

    /** Sets who hears, once each and on any thread, of damage that costs some answers their detail. */
    public SymbolizerOptions withDamageListener(Consumer<InputException> listener) {
        return new SymbolizerOptions(search, architecture, prefixes, listener, symbolsOnly);
    }

    /** Leaves DWARF unread, so that there are neither lines nor inlined frames. Debug files still lend their symbols. */
    public SymbolizerOptions withSymbolsOnly() {
        return new SymbolizerOptions(search, architecture, prefixes, damageListener, true);
    }
}

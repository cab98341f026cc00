package dev.objlens.cli;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.Debuginfod;
import dev.objlens.common.debugfile.SymbolPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.jspecify.annotations.Nullable;

/** The options by which every command is told where debug files lie. */
public final class DebugSearchOptions {
    /** The lines for a command's help. */
    public static final String HELP = """
              --symbols DIR               also search DIR, of any layout, or a tar or zip file; may be repeated
              --debug-file-directory DIR  look for debug files in DIR, not in /usr/lib/debug; may be repeated
              --dsym-hint PATH            look in this dSYM bundle, or folder of bundles; may be repeated
              --debuginfod-url URL        ask this debuginfod server, as well as those in DEBUGINFOD_URLS
              --symbol-server URL         ask this server for PDBs, as well as those in _NT_SYMBOL_PATH
              --[no-]debuginfod           whether to ask servers; the default is yes if any is named
            """;

    private static final String DIRECTORY = "debug-file-directory";
    private static final String SYMBOLS = "symbols";
    private static final String HINT = "dsym-hint";
    private static final String URL = "debuginfod-url";
    private static final String SYMBOL_SERVER = "symbol-server";
    private static final String ON = "debuginfod";
    private static final String OFF = "no-debuginfod";

    private DebugSearchOptions() {}

    /** Declares the options. */
    public static void addTo(OptionParser parser) {
        parser.accepts(DIRECTORY).withRequiredArg();
        parser.accepts(SYMBOLS).withRequiredArg();
        parser.accepts(HINT).withRequiredArg();
        parser.accepts(URL).withRequiredArg();
        parser.accepts(SYMBOL_SERVER).withRequiredArg();
        parser.accepts(ON);
        parser.accepts(OFF);
    }

    /** Returns a search that writes each warning once to stderr, and if verbose each place that it tries. */
    public static DebugSearch from(OptionSet options, Console console, boolean verbose) {
        boolean tellsPlaces = verbose
                || !console.environment().getOrDefault("DEBUGINFOD_VERBOSE", "").isEmpty();
        List<Path> symbols = Options.paths(options, SYMBOLS);
        for (Path place : symbols) {
            if (!Files.exists(place)) {
                throw new InputException(place, "no such file or folder");
            }
        }
        DebugSearch search = DebugSearch.standard()
                .withSymbolFolders(symbols)
                .withDsymHints(Options.paths(options, HINT))
                .withDebuginfod(debuginfod(options, console))
                .withSymbolPath(symbolPath(options, console))
                .withListener(new Reporter(console, tellsPlaces));
        return options.has(DIRECTORY) ? search.withDirectories(Options.paths(options, DIRECTORY)) : search;
    }

    private static @Nullable SymbolPath symbolPath(OptionSet options, Console console) {
        SymbolPath path = SymbolPath.of(Options.all(options, SYMBOL_SERVER), console.environment());
        return path == null || allowsServers(options) ? path : path.withoutServers();
    }

    private static boolean allowsServers(OptionSet options) {
        boolean allowed = true;
        for (OptionSpec<?> given : options.specs()) {
            allowed =
                    given.options().contains(ON) || (allowed && !given.options().contains(OFF));
        }
        return allowed;
    }

    private static @Nullable Debuginfod debuginfod(OptionSet options, Console console) {
        if (!allowsServers(options)) {
            return null;
        }
        Map<String, String> environment = console.environment();
        if (options.has(URL)) {
            String others = environment.getOrDefault(Debuginfod.URLS, "");
            environment = new HashMap<>(environment);
            environment.put(Debuginfod.URLS, String.join(" ", Options.all(options, URL)) + " " + others);
        }
        Debuginfod client = Debuginfod.fromEnvironment(environment);
        if (client == null && options.has(ON)) {
            console.warn("warning: --debuginfod has no server to ask; set DEBUGINFOD_URLS or give --debuginfod-url");
        }
        return client;
    }

    private static final class Reporter implements DebugSearch.Listener {
        private final Console console;
        private final boolean verbose;
        private final Progress progress;
        private final Set<String> warned = ConcurrentHashMap.newKeySet();

        Reporter(Console console, boolean verbose) {
            this.console = console;
            this.verbose = verbose;
            this.progress = new Progress(console);
        }

        @Override
        public void tried(String place, String outcome) {
            if (verbose) {
                console.warn(place + ": " + outcome);
            }
        }

        @Override
        public void warning(String message) {
            if (warned.add(message)) {
                console.warn("warning: " + message);
            }
        }

        @Override
        public void downloading(String url, long received, long total) {
            progress.update("downloading " + url, received >> 10, total >> 10, "KiB");
        }

        @Override
        public void downloadEnded(String url) {
            progress.close();
        }
    }
}

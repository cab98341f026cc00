package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.PdbReference;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.RealPaths;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where to look for debug files, and the search itself. Immutable. */
public final class DebugSearch {
    /** Hears how a search goes, on the thread that runs it. */
    public interface Listener {
        /** Tells of one place that was looked at. */
        default void tried(String place, String outcome) {}

        /** Tells that debug data is named but missing, or that a server failed. */
        default void warning(String message) {}

        /** Tells that a binary names a debug file of which no candidate exists. By default that is a warning. */
        default void notFound(String message) {
            warning(message);
        }

        /**
         * Tells that a server sent a whole file that is damaged, of another build or without the wanted data, so that
         * asking again will not help. By default that is a warning. A failure that may pass, such as an error status, a
         * web page or a transfer that may have been cut short, goes to {@link #warning} alone.
         */
        default void wrongDownload(String message) {
            warning(message);
        }

        /** Tells how many bytes of a download have arrived; {@code total} is -1 if the server did not say. */
        default void downloading(String url, long received, long total) {}

        /** Tells that a download is over, whether or not it succeeded. */
        default void downloadEnded(String url) {}
    }

    /**
     * A file that was checked to be the right one.
     *
     * @param path where it lies. For a member of an archive this is "archive!/member", which cannot be opened.
     * @param file its contents: unpacked if it is compressed, and the right slice if it is universal
     */
    public record Found(Path path, ObjectFile file) {}

    private static final DebugSearch STANDARD = new DebugSearch(
            List.of(SearchPaths.SYSTEM_DIRECTORY),
            List.of(),
            List.of(),
            SymbolFolders.NONE,
            null,
            null,
            new Listener() {});

    private final List<Path> directories;
    private final List<Path> dsymHints;
    private final List<Path> packages;
    private final SymbolFolders symbols;
    private final @Nullable Debuginfod debuginfod;
    private final @Nullable SymbolPath symbolPath;
    private final Listener listener;

    private DebugSearch(
            List<Path> directories,
            List<Path> dsymHints,
            List<Path> packages,
            SymbolFolders symbols,
            @Nullable Debuginfod debuginfod,
            @Nullable SymbolPath symbolPath,
            Listener listener) {
        this.directories = List.copyOf(directories);
        this.dsymHints = List.copyOf(dsymHints);
        this.packages = List.copyOf(packages);
        this.symbols = symbols;
        this.debuginfod = debuginfod;
        this.symbolPath = symbolPath;
        this.listener = listener;
    }

    /** Returns a search that looks beside the binary and in {@code /usr/lib/debug}, silently and with no network. */
    public static DebugSearch standard() {
        return STANDARD;
    }

    /** Replaces the directories of debug files. */
    public DebugSearch withDirectories(List<Path> newDirectories) {
        return new DebugSearch(newDirectories, dsymHints, packages, symbols, debuginfod, symbolPath, listener);
    }

    /** Replaces the hints, each a dSYM bundle, a folder of bundles or a DWARF file. */
    public DebugSearch withDsymHints(List<Path> newHints) {
        return new DebugSearch(directories, newHints, packages, symbols, debuginfod, symbolPath, listener);
    }

    /** Replaces the {@code .dwp} packages in which split units are looked for first. */
    public DebugSearch withPackages(List<Path> newPackages) {
        return new DebugSearch(directories, dsymHints, newPackages, symbols, debuginfod, symbolPath, listener);
    }

    /**
     * Replaces the places that are searched by build id or UUID, whatever their layout, in addition to the directories.
     * Each is a folder, a tar or zip archive, or one binary. Searches derived from the result share what it has learnt
     * of them, so make it once.
     */
    public DebugSearch withSymbolFolders(List<Path> places) {
        return new DebugSearch(
                directories, dsymHints, packages, new SymbolFolders(places), debuginfod, symbolPath, listener);
    }

    /** Returns the same search with no network: it asks neither debuginfod nor a symbol server. */
    public DebugSearch withoutServers() {
        return withDebuginfod(null).withSymbolPath(symbolPath == null ? null : symbolPath.withoutServers());
    }

    /** Sets the servers to ask for what no local file has; null means none. */
    public DebugSearch withDebuginfod(@Nullable Debuginfod newDebuginfod) {
        return new DebugSearch(directories, dsymHints, packages, symbols, newDebuginfod, symbolPath, listener);
    }

    /** Sets further folders, and the symbol servers, in which PDBs are looked for; null means none. */
    public DebugSearch withSymbolPath(@Nullable SymbolPath newSymbolPath) {
        return new DebugSearch(directories, dsymHints, packages, symbols, debuginfod, newSymbolPath, listener);
    }

    /** Replaces the listener, which by default ignores everything. */
    public DebugSearch withListener(Listener newListener) {
        return new DebugSearch(directories, dsymHints, packages, symbols, debuginfod, symbolPath, newListener);
    }

    /** Returns the places given to {@link #withSymbolFolders}. */
    public List<Path> symbolFolders() {
        return symbols.places;
    }

    /** Returns the directories of debug files. */
    public List<Path> directories() {
        return directories;
    }

    /** Returns the {@code .dwp} packages. */
    public List<Path> packages() {
        return packages;
    }

    /** Returns the listener. */
    public Listener listener() {
        return listener;
    }

    /**
     * Returns a binary's separate debug file, whether or not the binary has debug data of its own. Where no file has
     * DWARF, a binary without a symbol table gets a file that has one.
     */
    public @Nullable Found debugFile(Path binaryPath, ObjectFile binary, Lifetime lifetime) {
        BuildId id = null;
        DebugLink link = null;
        // Damage to one of the two leaves the other to go by.
        try {
            id = binary.buildId();
        } catch (InputException e) {
            listener.warning(String.valueOf(e.getMessage()));
        }
        try {
            link = DebugLink.of(binary);
        } catch (InputException e) {
            listener.warning(String.valueOf(e.getMessage()));
        }
        if (id == null && link == null) {
            listener.tried(binaryPath.toString(), "has neither a build id nor a debug link to search by");
            return null;
        }
        if (id != null && link == null && binary instanceof CoffFile image) {
            PdbReference reference = image.pdbReference();
            if (reference != null) {
                return new PdbSearch(this, symbolPath, reference, lifetime)
                        .find(binaryPath, SearchPaths.locations(binaryPath), image, symbols);
            }
        }
        Wanted wanted = new Wanted.DebugFile(id, link, !binary.hasSymbolTable());
        Candidates candidates = new Candidates(wanted, lifetime, listener);
        candidates.offerAll(SearchPaths.debugFilesInTrees(id, directories));
        if (!candidates.isComplete()) {
            Path linked = link == null ? null : RealPaths.recorded(link.name());
            for (Path location : SearchPaths.locations(binaryPath)) {
                candidates.exclude(location);
                if (linked != null) {
                    candidates.offerAll(SearchPaths.linked(location, linked, directories));
                }
                if (!(binary instanceof ElfFile)) {
                    offerDsyms(Dsyms.beside(location), candidates);
                }
            }
            if (!(binary instanceof ElfFile)) {
                offerDsyms(dsymHints, candidates);
                offerDsyms(directories, candidates);
            }
        }
        offerSymbolFolders(id, String.valueOf(binaryPath.getFileName()), candidates);
        if (id == null && link != null) {
            candidates.offerAll(filesNamed(link.name()));
        }
        offerDownload(wanted, candidates);
        if (link != null && candidates.best() == null && candidates.firstRejection() == null) {
            listener.notFound(binaryPath + ": debug file " + link.name() + " not found");
        } else if (link != null) {
            warnIfMissing(binaryPath, "debug file " + link.name(), candidates);
        } else if (candidates.firstRejection() != null) {
            warnIfMissing(binaryPath, "debug file", candidates);
        }
        return candidates.best();
    }

    /** Returns the debug file with an id, from the build-id trees, the dSYM hints, the symbol folders or a server. */
    public @Nullable Found byBuildId(BuildId id, Lifetime lifetime) {
        Wanted wanted = new Wanted.DebugFile(id, null, true);
        Candidates candidates = new Candidates(wanted, lifetime, listener);
        candidates.offerAll(SearchPaths.debugFilesInTrees(id, directories));
        offerDsyms(dsymHints, candidates);
        offerSymbolFolders(id, null, candidates);
        offerDownload(wanted, candidates);
        return candidates.best();
    }

    /**
     * Returns the program or library with an id, with its code and its unwind tables, from the build-id trees, the
     * symbol folders or a server.
     *
     * @param name the file's name without its folder, if it is known, which helps to find a compressed copy
     */
    public @Nullable Found executable(BuildId id, @Nullable String name, Lifetime lifetime) {
        if (!SearchPaths.isSearchable(id)) {
            return null;
        }
        Wanted wanted = new Wanted.Executable(id);
        Candidates candidates = new Candidates(wanted, lifetime, listener);
        candidates.offerAll(SearchPaths.executablesInTrees(id, directories));
        offerSymbolFolders(id, name, candidates);
        offerDownload(wanted, candidates);
        return candidates.best();
    }

    /** Returns the files anywhere in the symbol folders that have a name, in any letter case. Nothing is checked. */
    public List<Path> filesNamed(String name) {
        return symbols.filesNamed(name, listener);
    }

    /** Returns the file that a debug file names in {@code .gnu_debugaltlink} or {@code .debug_sup}. */
    public @Nullable Found supplement(Path debugPath, ObjectFile debugFile, Lifetime lifetime) {
        SupplementLink link;
        try {
            link = SupplementLink.of(debugFile);
        } catch (InputException e) {
            listener.warning(String.valueOf(e.getMessage()));
            return null;
        }
        if (link == null) {
            return null;
        }
        Wanted wanted = new Wanted.Supplement(link);
        Candidates candidates = new Candidates(wanted, lifetime, listener);
        Path named = link.name().isEmpty() ? null : RealPaths.recorded(link.name());
        if (named != null) {
            candidates.offerAll(SearchPaths.supplements(debugPath, named, directories));
        }
        candidates.offerAll(SearchPaths.debugFilesInTrees(link.id(), directories));
        offerSymbolFolders(link.id(), null, candidates);
        if (named != null && !candidates.isComplete()) {
            // The file that .debug_sup names has a checksum in place of a build id.
            candidates.offerAll(filesNamed(String.valueOf(named.getFileName())));
        }
        offerDownload(wanted, candidates);
        warnIfMissing(debugPath, "supplementary debug file " + link.name(), candidates);
        return candidates.best();
    }

    /**
     * Returns the small ELF file of symbols that a binary carries in {@code .gnu_debugdata}.
     *
     * @throws InputException if it is damaged
     */
    public static @Nullable ObjectFile miniDebugInfo(ObjectFile binary) {
        Bytes section = binary.debugSection(".gnu_debugdata");
        return section == null ? null : MiniDebugInfo.unpack(section);
    }

    /**
     * Returns the DWARF file inside a dSYM bundle, and any other path unchanged.
     *
     * @throws InputException if the bundle has none, or several and none by the bundle's name
     */
    public static Path dwarfFileOf(Path path) {
        return Dsyms.dwarfFileOf(path);
    }

    private void offerSymbolFolders(@Nullable BuildId id, @Nullable String name, Candidates candidates) {
        if (id != null && SearchPaths.isSearchable(id) && !candidates.isComplete()) {
            symbols.offer(id, name, candidates, listener);
        }
    }

    private static void offerDsyms(List<Path> places, Candidates candidates) {
        for (Path place : places) {
            if (!candidates.isComplete()) {
                candidates.offerAll(Dsyms.dwarfFiles(place));
            }
        }
    }

    private void offerDownload(Wanted wanted, Candidates candidates) {
        BuildId id = wanted.id();
        if (debuginfod != null && !candidates.isComplete() && id != null && SearchPaths.isSearchable(id)) {
            Path file = debuginfod.fetch(id, wanted, listener);
            if (file != null) {
                candidates.offer(file);
            }
        }
    }

    private void warnIfMissing(Path owner, String what, Candidates candidates) {
        if (candidates.best() == null) {
            String rejection = candidates.firstRejection();
            listener.warning(owner + ": " + what + " not found" + (rejection == null ? "" : " (" + rejection + ")"));
        }
    }
}

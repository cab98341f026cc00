package dev.objlens.addr2line.program;

import dev.objlens.addr2line.dwarf.DwarfContext.SplitOpener;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.SplitPlaces;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.RealPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds the {@code .dwp} package or {@code .dwo} file of a split unit, also after the build folder has moved. */
final class SplitSearch {
    private final Path binary;
    private final Path debugFile;
    private final DebugSearch search;
    private final PrefixMap prefixes;
    private final Lifetime lifetime;
    private final AtomicBoolean warned = new AtomicBoolean();
    private @Nullable Places places;

    private record Places(List<ObjectFile> packages, SplitPlaces paths) {}

    SplitSearch(Path binary, Path debugFile, DebugSearch search, PrefixMap prefixes, Lifetime lifetime) {
        this.binary = binary;
        this.debugFile = debugFile;
        this.search = search;
        this.prefixes = prefixes;
        this.lifetime = lifetime;
    }

    <T> @Nullable T find(String compilationDirectory, String name, SplitOpener<T> opener) {
        Places where = places();
        for (ObjectFile file : where.packages()) {
            T unit = offer(file, opener);
            if (unit != null) {
                return unit;
            }
        }
        String path = prefixes.apply(name.startsWith("/") ? name : PrefixMap.asFolder(compilationDirectory) + name);
        Path recorded = RealPaths.recorded(path);
        T unit = recorded == null ? null : findFile(where.paths().filesFor(recorded), opener);
        if (unit == null && !warned.getAndSet(true)) {
            search.listener()
                    .warning(binary + ": split debug file " + path + " not found, or from another build;"
                            + " inlined calls are missing wherever one is");
        }
        return unit;
    }

    private <T> @Nullable T findFile(List<Path> paths, SplitOpener<T> opener) {
        T unit = null;
        for (int i = 0; unit == null && i < paths.size(); i++) {
            unit = offer(open(paths.get(i)), opener);
        }
        return unit;
    }

    private synchronized Places places() {
        if (places == null) {
            SplitPlaces paths = new SplitPlaces(binary, debugFile, search);
            List<ObjectFile> packages = new ArrayList<>();
            for (Path path : paths.packages()) {
                ObjectFile file = open(path);
                if (file != null) {
                    packages.add(file);
                }
            }
            places = new Places(packages, paths);
        }
        return places;
    }

    private @Nullable ObjectFile open(Path path) {
        if (!Files.exists(path)) {
            search.listener().tried(path.toString(), "no such file");
            return null;
        }
        try {
            return ObjectFile.open(path, lifetime);
        } catch (InputException e) {
            search.listener().warning(String.valueOf(e.getMessage()));
            return null;
        }
    }

    private <T> @Nullable T offer(@Nullable ObjectFile file, SplitOpener<T> opener) {
        if (file == null) {
            return null;
        }
        try {
            T unit = opener.open(file);
            search.listener().tried(file.bytes().name(), unit == null ? "does not hold this build's unit" : "found");
            return unit;
        } catch (InputException e) {
            search.listener().warning(String.valueOf(e.getMessage()));
            return null;
        }
    }
}

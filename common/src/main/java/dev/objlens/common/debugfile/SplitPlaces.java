package dev.objlens.common.debugfile;

import dev.objlens.common.util.RealPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where the split units of a binary may lie, also after its build folder has moved. No file is opened. Immutable. */
public final class SplitPlaces {
    /** How far above the binary the top of its build folder is looked for. */
    private static final int PARENTS = 4;

    private final Set<Path> packages = new LinkedHashSet<>();
    private final Set<Path> folders = new LinkedHashSet<>();

    /** {@code debugFile} holds the skeleton units, and may be the binary itself. */
    public SplitPlaces(Path binary, Path debugFile, DebugSearch search) {
        packages.addAll(search.packages());
        for (Path file : List.of(binary.toAbsolutePath(), RealPaths.of(binary), debugFile.toAbsolutePath())) {
            String name = String.valueOf(file.getFileName());
            packages.add(file.resolveSibling(name + ".dwp"));
            if (name.endsWith(".debug")) {
                packages.add(file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + ".dwp"));
            }
            Path folder = file.getParent();
            for (int up = 0; folder != null && up <= PARENTS; up++, folder = folder.getParent()) {
                folders.add(folder);
            }
        }
        for (Path directory : search.directories()) {
            packages.add(directory.resolve(binary.getFileName() + ".dwp"));
            folders.add(directory);
        }
    }

    /** Returns the paths of {@code .dwp} packages, in the order in which to try them. */
    public List<Path> packages() {
        return List.copyOf(packages);
    }

    /** Returns the paths to try for a {@code .dwo} file: the recorded one, then each tail of it under each folder. */
    public List<Path> filesFor(Path recorded) {
        List<Path> paths = new ArrayList<>(List.of(recorded));
        List<Path> tails = RealPaths.tails(recorded);
        for (Path folder : folders) {
            for (Path tail : tails) {
                paths.add(folder.resolve(tail));
            }
        }
        return paths;
    }
}

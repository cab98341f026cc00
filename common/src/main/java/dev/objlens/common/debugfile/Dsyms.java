package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.InputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Where dSYM bundles lie, and the DWARF files inside them. */
final class Dsyms {
    private static final String SUFFIX = ".dSYM";
    private static final String DWARF_FOLDER = "Contents/Resources/DWARF";
    private static final List<String> WRAPPERS = List.of(".app", ".framework", ".appex", ".bundle", ".xpc", ".kext");

    private Dsyms() {}

    /** Returns the bundles that go by the name of a binary, or of an application or framework around it. */
    static List<Path> beside(Path binary) {
        List<Path> bundles = new ArrayList<>();
        bundles.add(Path.of(binary + SUFFIX));
        for (Path folder = binary.getParent(); folder != null; folder = folder.getParent()) {
            for (String wrapper : WRAPPERS) {
                if (folder.toString().endsWith(wrapper)) {
                    bundles.add(Path.of(folder + SUFFIX));
                }
            }
        }
        return bundles;
    }

    /** Returns the DWARF files that a path stands for: a bundle's, those of the bundles in a folder, or itself. */
    static List<Path> dwarfFiles(Path place) {
        if (!Files.isDirectory(place)) {
            return List.of(place);
        }
        List<Path> files = visibleEntries(place.resolve(DWARF_FOLDER));
        for (Path entry : visibleEntries(place)) {
            if (hasSuffix(entry)) {
                files.addAll(visibleEntries(entry.resolve(DWARF_FOLDER)));
            }
        }
        return files;
    }

    static Path dwarfFileOf(Path path) {
        if (!Files.isDirectory(path)) {
            return path;
        }
        List<Path> files = visibleEntries(path.resolve(DWARF_FOLDER));
        if (files.size() == 1) {
            return files.getFirst();
        }
        if (files.isEmpty()) {
            if (hasSuffix(path)) {
                throw new InputException(path, "the bundle has no file in " + DWARF_FOLDER);
            }
            return path;
        }
        String bundle = String.valueOf(path.getFileName());
        for (Path file : files) {
            if (bundle.startsWith(file.getFileName() + ".")) {
                return file;
            }
        }
        throw new InputException(path, "the bundle has several DWARF files; name one of " + files);
    }

    private static boolean hasSuffix(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".dsym");
    }

    /** Leaves out what the Finder adds, such as {@code .DS_Store} and {@code ._name}. */
    private static List<Path> visibleEntries(Path folder) {
        List<Path> entries = new ArrayList<>();
        String[] names = new File(folder.toString()).list();
        if (names != null) {
            Arrays.sort(names);
            for (String name : names) {
                if (!name.startsWith(".")) {
                    entries.add(folder.resolve(name));
                }
            }
        }
        return entries;
    }
}

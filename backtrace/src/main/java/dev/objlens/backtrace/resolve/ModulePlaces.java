package dev.objlens.backtrace.resolve;

import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.KernelFormat;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.profiler.InstalledKernels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the files that may be a module, going by its path and name alone. */
final class ModulePlaces {
    /** Why a file is tried, which decides how much evidence it needs. */
    enum Trust {
        /** The user gave it under the module's name, or it is at the recorded path. Nothing must speak against it. */
        NAMED,
        /** It merely has the module's name. Something must speak for it. */
        GUESSED,
        /** The user gave it under another name. Several frames must speak for it. */
        RENAMED
    }

    /** Files that are equally likely. */
    record Tier(List<Path> files, Trust trust) {}

    private static final List<String> LIBRARY_FOLDERS =
            List.of("/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib");
    private static final String DWARF_FOLDER = "/Contents/Resources/DWARF/";
    private static final int MOST_WALKED_FILES = 500_000;

    private final ResolverSettings settings;
    private final DebugSearch search;

    /** The kernel modules below each folder that has been walked, by name. */
    private final Map<Path, Map<String, List<Path>>> kernelModules = new HashMap<>();

    ModulePlaces(ResolverSettings settings) {
        this.settings = settings;
        this.search = settings.symbolizer().search();
    }

    /** Returns the files that the user named and that at the recorded path, which take no search to find. */
    List<Path> obvious(CrashModule module, @Nullable Path reportFolder) {
        List<Path> files = new ArrayList<>(settings.binaries());
        if (settings.vmlinux() != null && module.path().equals(KernelFormat.VMLINUX)) {
            files.add(settings.vmlinux());
        }
        files.addAll(recorded(module, reportFolder));
        return files;
    }

    /** Tells whether the user has named a file, or a folder of symbols that holds it. */
    boolean isGiven(Path file, CrashModule module) {
        return settings.binaries().contains(file)
                || file.equals(settings.vmlinux())
                || search.filesNamed(module.name()).contains(file);
    }

    /** Returns where a program or library may be, the likeliest first. */
    List<Tier> ofProgram(CrashModule module, @Nullable Path reportFolder) {
        List<Path> named = new ArrayList<>();
        List<Path> renamed = new ArrayList<>();
        for (Path binary : settings.binaries()) {
            (isNamedAfter(binary, module.name()) ? named : renamed).add(binary);
        }
        List<Path> inSymbols = module.id() == null ? search.filesNamed(module.name()) : List.of();
        List<Path> guessed = new ArrayList<>();
        if (reportFolder != null) {
            addIfFile(guessed, reportFolder.toString(), module.name());
            for (String bundle : List.of(".dSYM", ".app.dSYM", ".framework.dSYM")) {
                addIfFile(guessed, reportFolder.toString(), module.name() + bundle + DWARF_FOLDER + module.name());
            }
        }
        if (module.name().equals(module.path())) {
            for (String folder : module.name().contains(".so") ? LIBRARY_FOLDERS : settings.programFolders()) {
                addIfFile(guessed, folder, module.name());
            }
        }
        return List.of(
                new Tier(named, Trust.NAMED),
                new Tier(inSymbols, inSymbols.size() == 1 ? Trust.NAMED : Trust.GUESSED),
                new Tier(recorded(module, reportFolder), Trust.NAMED),
                new Tier(guessed, Trust.GUESSED),
                new Tier(renamed, Trust.RENAMED));
    }

    /** Returns where the kernel or one of its modules may be, the likeliest first. */
    List<Tier> ofKernel(CrashModule module, @Nullable String release) {
        List<Path> given = new ArrayList<>();
        List<Path> inSymbols = new ArrayList<>();
        List<Path> installed = new ArrayList<>();
        if (module.path().equals(KernelFormat.VMLINUX)) {
            if (settings.vmlinux() != null) {
                return List.of(new Tier(List.of(settings.vmlinux()), Trust.GUESSED));
            }
            given.addAll(settings.binaries());
            inSymbols.addAll(search.filesNamed("vmlinux"));
            if (release != null && !release.contains("/")) {
                inSymbols.addAll(search.filesNamed("vmlinux-" + release));
                installed.addAll(InstalledKernels.vmlinuxPaths(Path.of("/"), release));
                installed.removeIf(file -> !Files.isRegularFile(file));
            }
        } else {
            for (Path binary : settings.binaries()) {
                if (module.path().equals(kernelModuleName(binary))) {
                    given.add(binary);
                }
            }
            for (Path folder : search.symbolFolders()) {
                inSymbols.addAll(modulesBelow(folder, module));
            }
            if (release != null && !release.contains("/")) {
                for (String folder : List.of("/usr/lib/debug/lib/modules", "/lib/modules")) {
                    installed.addAll(modulesBelow(pathOrNull(folder, release), module));
                }
            }
            if (settings.vmlinux() != null && given.isEmpty() && inSymbols.isEmpty() && installed.isEmpty()) {
                installed.addAll(
                        modulesBelow(settings.vmlinux().toAbsolutePath().getParent(), module));
            }
        }
        return List.of(
                new Tier(given, Trust.GUESSED), new Tier(inSymbols, Trust.GUESSED), new Tier(installed, Trust.GUESSED));
    }

    /** A relative path counts from the current folder, or from the report's. */
    static List<Path> recorded(CrashModule module, @Nullable Path reportFolder) {
        List<Path> files = new ArrayList<>();
        addIfFile(files, "", module.path());
        if (files.isEmpty() && reportFolder != null && !module.path().startsWith("/")) {
            addIfFile(files, reportFolder.toString(), module.path());
        }
        return files;
    }

    private static boolean isNamedAfter(Path file, String name) {
        String own = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String wanted = name.toLowerCase(Locale.ROOT);
        String stem = wanted.contains(".") ? wanted.substring(0, wanted.lastIndexOf('.')) : wanted;
        return own.equals(wanted) || own.startsWith(wanted + ".") || own.equals(stem + ".pdb");
    }

    /** Returns the name by which the kernel knows the module in a file such as {@code snd-hda.ko.xz}, with ".ko". */
    private static @Nullable String kernelModuleName(Path file) {
        String name = String.valueOf(file.getFileName());
        int suffix = (name + ".").indexOf(".ko.");
        return suffix < 0 ? null : name.substring(0, suffix).replace('-', '_') + ".ko";
    }

    private List<Path> modulesBelow(@Nullable Path folder, CrashModule module) {
        return folder == null || !Files.exists(folder)
                ? List.of()
                : kernelModules.computeIfAbsent(folder, ModulePlaces::walk).getOrDefault(module.path(), List.of());
    }

    private static Map<String, List<Path>> walk(Path folder) {
        Map<String, List<Path>> modules = new HashMap<>();
        try (Stream<Path> files = Files.walk(folder.toRealPath())) {
            files.limit(MOST_WALKED_FILES).forEach(file -> {
                String name = kernelModuleName(file);
                if (name != null && Files.isRegularFile(file)) {
                    modules.computeIfAbsent(name, _ -> new ArrayList<>()).add(file);
                }
            });
        } catch (IOException | UncheckedIOException e) {
            // The modules that were not reached are reported as missing.
        }
        return modules;
    }

    /** Only a regular file is taken, since a report may name a pipe or a device. */
    private static void addIfFile(List<Path> files, String folder, String name) {
        Path path = pathOrNull(folder, name);
        if (path != null && Files.isRegularFile(path)) {
            files.add(path);
        }
    }

    private static @Nullable Path pathOrNull(String folder, String name) {
        try {
            return Path.of(folder, name);
        } catch (InvalidPathException e) {
            return null;
        }
    }
}

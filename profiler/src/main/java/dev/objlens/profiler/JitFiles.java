package dev.objlens.profiler;

import dev.objlens.common.bytes.InputException;
import dev.objlens.profiler.Location.Reason;
import dev.objlens.profiler.files.FileDates;
import dev.objlens.profiler.jit.JitDump;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds the files that name generated code, perf maps and jitdumps, and reads each once. */
final class JitFiles {
    private final ResolverOptions options;

    /** The children of a process share its map, for as long as one of them is open. */
    private final Map<Path, WeakReference<PerfMap>> perfMaps = new HashMap<>();

    private final Map<Path, SoftReference<JitDump>> dumps = new HashMap<>();

    JitFiles(ResolverOptions options) {
        this.options = options;
    }

    /** Opens an image of {@link Image.Kind#JIT}. */
    Source open(Image image) {
        if (!image.isJitDump()) {
            return new GeneratedCode(perfMapPlaces(image), this::perfMap);
        }
        JitDump dump = findDump(image, false);
        return dump == null ? new Source.Missing(Reason.NOT_FOUND, "not found") : new JitDumpSource(dump, 0);
    }

    /** Implements {@link Resolver#compiledCode}. */
    @Nullable
    CompiledCode compiledCode(Image mapped, OptionalLong mappedAt) {
        Image image = mapped.asJitDump();
        // Times show whether a dump is of this run. Without them the inode must.
        JitDump dump = findDump(image, mappedAt.isEmpty());
        return dump == null ? null : new CompiledCode(dump, image, mappedAt);
    }

    /**
     * Returns the jitdump from which {@code perf inject --jit} made a file {@code jitted-PID-INDEX.so}, if it still lies
     * beside that. Its lines are better: perf shifts V8's by 64 bytes, and garbles those of Node 20.
     */
    @Nullable
    Source behindInjectedFile(Mapping mapping) {
        Image file = mapping.image();
        String[] parts = file.baseName().split("[-.]", -1);
        if (parts.length != 4 || !parts[2].matches("\\d{1,18}")) {
            return null;
        }
        String folder =
                file.name().substring(0, file.name().length() - file.baseName().length());
        JitDump dump = findDump(Image.file(folder + "jit-" + parts[1] + ".dump"), false);
        JitDump.Load load = dump == null ? null : dump.loadOf(Long.parseLong(parts[2]));
        return dump == null || load == null || load.address() != mapping.start() || load.size() > mapping.size()
                ? null
                : new JitDumpSource(dump, load.codeOffset() - mapping.fileOffset());
    }

    private @Nullable JitDump findDump(Image image, boolean needsInode) {
        List<Path> places = new ArrayList<>();
        try {
            if (options.root != null) {
                places.add(BuildSearch.under(options.root, image.name()));
                places.add(BuildSearch.under(options.root, image.baseName()));
            }
            int trusted = places.size();
            if (!options.onlyRoot) {
                if (ProcFiles.isRunning(image.owner())) {
                    places.add(BuildSearch.under(ProcFiles.of(image.pid(), "root"), image.name()));
                }
                places.add(Path.of(image.name()));
            }
            for (int i = 0; i < places.size(); i++) {
                Path place = places.get(i);
                if (Files.isRegularFile(place)
                        && (i < trusted || !needsInode || FileDates.hasInode(place, image.inode()))) {
                    return dump(place);
                }
            }
        } catch (InvalidPathException | InputException e) {
            options.symbolizer.search().listener().warning(String.valueOf(e.getMessage()));
        }
        return null;
    }

    private synchronized JitDump dump(Path file) {
        SoftReference<JitDump> known = dumps.get(file);
        JitDump dump = known == null ? null : known.get();
        if (dump == null) {
            dumps.values().removeIf(reference -> reference.refersTo(null));
            dump = new JitDump(file, options.resources());
            dumps.put(file, new SoftReference<>(dump));
        }
        return dump;
    }

    private synchronized PerfMap perfMap(Path file) {
        WeakReference<PerfMap> known = perfMaps.get(file);
        PerfMap map = known == null ? null : known.get();
        if (map == null) {
            perfMaps.values().removeIf(reference -> reference.refersTo(null));
            map = new PerfMap(file, options.resources());
            perfMaps.put(file, new WeakReference<>(map));
        }
        return map;
    }

    private List<GeneratedCode.Place> perfMapPlaces(Image image) {
        List<GeneratedCode.Place> places = new ArrayList<>();
        for (Image code = image; code != null && code.pid() != 0; code = code.parent()) {
            ImageOwner owner = code.owner();
            if (!options.onlyRoot && ProcFiles.isRunning(owner)) {
                // In a container, the process has its own /tmp and knows itself by another pid.
                Path own = ProcFiles.of(code.pid(), "root/tmp/perf-" + ProcFiles.ownPid(code.pid()) + ".map");
                places.add(new GeneratedCode.Place(own, owner, true));
            }
            if (options.root != null) {
                places.add(new GeneratedCode.Place(BuildSearch.under(options.root, code.name()), owner, false));
                places.add(new GeneratedCode.Place(options.root.resolve(code.baseName()), owner, false));
            }
            if (!options.onlyRoot) {
                places.add(new GeneratedCode.Place(options.perfMapDirectory.resolve(code.baseName()), owner, true));
            }
        }
        return places;
    }
}

package dev.objlens.profiler.gperftools;

import dev.objlens.common.demangle.Demangler;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.samples.FramePruner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The allocator's own frames in a heap profile. Memory is charged to the code that called them. */
final class AllocatorFrames implements FramePruner.Rule {
    /** Distributions strip these libraries, so their frames must be known without names. */
    private static final List<String> LIBRARIES = List.of("libjemalloc", "libtcmalloc");

    /** tcmalloc's entry points, jemalloc's usual prefix, and that of Rust's jemalloc crates. */
    private static final List<String> PREFIXES = List.of("tc_", "je_", "_rjem_");

    private static final Set<String> ENTRY_POINTS = Set.of(
            "malloc",
            "calloc",
            "realloc",
            "memalign",
            "posix_memalign",
            "aligned_alloc",
            "valloc",
            "pvalloc",
            "mallocx",
            "rallocx",
            "xallocx",
            "malloc_default",
            "__libc_malloc",
            "operator new",
            "operator new[]",
            "newImpl",
            "fallbackNewImpl");

    private final Map<String, Boolean> verdicts = new HashMap<>();

    @Override
    public int outermostDropped(Location location) {
        Mapping mapping = location.mapping();
        for (String library : LIBRARIES) {
            if (mapping != null && mapping.image().baseName().startsWith(library)) {
                return Math.max(location.frames().size() - 1, 0);
            }
        }
        return FramePruner.outermostNamed(
                location, name -> verdicts.computeIfAbsent(name, AllocatorFrames::isEntryPoint));
    }

    private static boolean isEntryPoint(String name) {
        for (String prefix : PREFIXES) {
            if (name.startsWith(prefix)) {
                return name.startsWith("tc_new") || ENTRY_POINTS.contains(name.substring(prefix.length()));
            }
        }
        // Demangling only the likely names keeps this cheap in a large C++ program.
        boolean mayBe = name.startsWith("_Zn") || name.contains("ewImpl") || name.startsWith("_ZN8tcmalloc");
        String brief = mayBe ? Demangler.shorten(name) : name;
        return brief.startsWith("tcmalloc::") || ENTRY_POINTS.contains(brief);
    }
}

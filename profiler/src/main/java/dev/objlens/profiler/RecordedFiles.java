package dev.objlens.profiler;

import dev.objlens.common.debugfile.DebugSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The places of a file that the recorded machine had at a path. */
final class RecordedFiles {
    /** What distributions add to the name of a compressed kernel module. */
    private static final List<String> MODULE_SUFFIXES = List.of("", ".xz", ".zst", ".gz");

    /** perf's cache, and any other place that may be one, or an unpacked {@code perf archive}. */
    final List<PerfCache> caches = new ArrayList<>();

    private final ResolverOptions options;

    RecordedFiles(ResolverOptions options) {
        this.options = options;
        DebugSearch.Listener listener = options.symbolizer.search().listener();
        caches.add(new PerfCache(options.buildIdCache, listener));
        if (options.root != null) {
            caches.add(new PerfCache(options.root, listener));
            caches.add(new PerfCache(options.root.resolve(".debug"), listener));
        }
    }

    void offerTo(BuildSearch search, Image image) {
        List<String> paths = pathsOf(image);
        Path root = options.root;
        if (root != null) {
            search.addRoot(root);
            for (String path : paths) {
                search.offerTrusted(BuildSearch.under(root, path));
                search.offerTrusted(BuildSearch.under(root, ImageNames.baseName(path)));
            }
        }
        // With another root, this machine's files count only if they can prove themselves. So must a module.
        boolean canProve = image.buildId() != null || image.inode() != 0;
        if (!options.onlyRoot && (canProve || (root == null && image.kind() != Image.Kind.KERNEL_MODULE))) {
            for (String path : paths) {
                search.offerChecked(Path.of(path));
            }
        }
        search.offerCaches(caches);
        if (image.buildId() == null && !search.hasMatch()) {
            for (String path : paths) {
                List<Path> named = options.symbolizer.search().filesNamed(ImageNames.baseName(path));
                // With no id to choose by, the name must leave no choice.
                if (named.size() == 1) {
                    search.offerTrusted(named.getFirst());
                }
            }
        }
    }

    /** A copy of a module may be compressed otherwise than the one that was loaded, and one of a memfd lacks the prefix. */
    private static List<String> pathsOf(Image image) {
        String path = ImageNames.filePath(image.name());
        if (path.startsWith(ImageNames.MEMFD)) {
            return List.of(path, ImageNames.MEMFD + "/" + path.substring(ImageNames.MEMFD.length()));
        }
        if (image.kind() != Image.Kind.KERNEL_MODULE) {
            return List.of(path);
        }
        int end = path.lastIndexOf(".ko");
        String plain = end >= 0 ? path.substring(0, end) : "/" + ImageNames.withoutBrackets(path);
        List<String> paths = new ArrayList<>();
        for (String suffix : MODULE_SUFFIXES) {
            paths.add(plain + ".ko" + suffix);
        }
        return paths;
    }
}

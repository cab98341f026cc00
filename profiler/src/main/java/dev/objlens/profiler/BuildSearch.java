package dev.objlens.profiler;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Location.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One search for the files of an image: of those offered, it keeps the ones that are of the image's build. */
final class BuildSearch implements AutoCloseable {
    /** Makes the placement, given the best file for the layout and the opened symbolizer. */
    interface Placer {
        BinarySource.Placement place(ElfFile file, Symbolizer symbolizer);
    }

    /** An image held in memory has no path. */
    private record Match(@Nullable Path path, ElfFile file) {}

    private final Image image;
    private final Lifetime lifetime = new Lifetime();
    private final List<Match> matches = new ArrayList<>();
    private SymbolizerOptions options;
    private Source.@Nullable Missing firstRejection;

    BuildSearch(Image image, SymbolizerOptions options) {
        this.image = image;
        this.options = options;
    }

    /** Returns where a recorded path lies under another root, which ".." does not leave. */
    static Path under(Path root, String path) {
        return Path.of(root.toString(), Path.of("/", path).normalize().toString());
    }

    /** Returns the folder in which perf keeps a build's files. Before Linux 4.8 it was the file itself. */
    static @Nullable Path cacheEntry(Path cache, @Nullable BuildId id) {
        return id == null || id.hex().length() < 4
                ? null
                : cache.resolve(".build-id")
                        .resolve(id.hex().substring(0, 2))
                        .resolve(id.hex().substring(2));
    }

    /** Has debug files looked for under another root first. */
    void addRoot(Path root) {
        DebugSearch search = options.search();
        List<Path> directories = new ArrayList<>(search.directories());
        directories.addFirst(under(root, "/usr/lib/debug"));
        options = options.withSearch(search.withDirectories(directories));
    }

    /** Offers a file that is known or said to be the right one, unless a build id says otherwise. */
    void offerTrusted(Path path) {
        if (Files.isRegularFile(path)) {
            try {
                offer(path, Bytes.map(path, lifetime));
            } catch (InputException e) {
                reject(Reason.UNREADABLE, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Offers a file that may have been replaced since. Without a build id, its inode and time must show that it was not. */
    void offerChecked(Path path) {
        String change = image.buildId() == null && Files.isRegularFile(path) ? changeOf(path) : null;
        if (change == null) {
            offerTrusted(path);
        } else {
            reject(Reason.OTHER_BUILD, "no build id was recorded, and " + change);
        }
    }

    void offerInMemory(byte[] content) {
        offer(null, Bytes.copyOf(image.name(), content));
    }

    void offerCache(Path cache) {
        Path entry = cacheEntry(cache, image.buildId());
        if (entry != null) {
            for (String name : List.of("", "elf", "vdso", "debug")) {
                offerTrusted(entry.resolve(name));
            }
        }
    }

    /** Opens the best of the files, or else a debug file that has the build id. */
    Source open(Placer placer) {
        BuildId id = image.buildId();
        if (matches.isEmpty() && id != null) {
            DebugSearch.Found found = options.search().byBuildId(id, lifetime);
            if (found != null && found.file() instanceof ElfFile file) {
                matches.add(new Match(found.path(), file));
            }
        }
        if (matches.isEmpty()) {
            return firstRejection != null
                    ? firstRejection
                    : new Source.Missing(Reason.NOT_FOUND, id == null ? "not found" : "build " + id + " not found");
        }
        Symbolizer symbolizer = openRichest();
        try {
            return new BinarySource(symbolizer, placer.place(layoutFile(), symbolizer));
        } catch (InputException e) {
            symbolizer.close();
            throw e;
        }
    }

    @Override
    public void close() {
        lifetime.close();
    }

    private void offer(@Nullable Path path, Bytes bytes) {
        ElfFile file = ElfFile.parse(bytes);
        BuildId actual = image.buildId() == null ? null : file.buildId();
        if (!image.isBuild(actual)) {
            String has = actual == null ? "has no build id" : "is build " + actual;
            reject(Reason.OTHER_BUILD, "build " + image.buildId() + " ran, but " + bytes.name() + " " + has);
        } else if (image.buildId() != null || matches.isEmpty()) {
            // Without an id, nothing says that two files are of one build.
            matches.add(new Match(path, file));
        }
    }

    private @Nullable String changeOf(Path path) {
        Image.Stamp stamp = image.stamp();
        if (stamp.inode() == 0) {
            return stamp.deleted() ? "the file that ran was deleted" : null;
        }
        try {
            Map<String, Object> now = Files.readAttributes(path, "unix:ino,lastModifiedTime");
            if (!(now.get("ino") instanceof Long inode) || inode != stamp.inode()) {
                return "the file at this path is not the one that ran";
            }
            // A file system soon gives a deleted file's inode to its successor.
            boolean newer = stamp.seen() != null
                    && now.get("lastModifiedTime") instanceof FileTime modified
                    && modified.toInstant().isAfter(stamp.seen());
            return newer || (stamp.deleted() && !image.isLive()) ? "the file has changed since it ran" : null;
        } catch (IOException | UnsupportedOperationException e) {
            return "the file's inode cannot be read";
        }
    }

    /** A file may have been stripped since it ran, while perf's copy was not. */
    private Symbolizer openRichest() {
        Match first = matches.getFirst();
        Symbolizer symbolizer = symbolizer(first);
        Match richest = first;
        for (Match match : matches) {
            richest = richness(match.file()) > richness(richest.file()) ? match : richest;
        }
        if (symbolizer.hasDebugData() || richness(richest.file()) == richness(first.file())) {
            return symbolizer;
        }
        symbolizer.close();
        return symbolizer(richest);
    }

    private static int richness(ElfFile file) {
        return file.hasDebugSection(".debug_info") ? 2 : file.hasSymbolTable() ? 1 : 0;
    }

    private Symbolizer symbolizer(Match match) {
        return match.path() == null
                ? Symbolizer.open(match.file().bytes(), options)
                : Symbolizer.open(match.path(), options);
    }

    private ElfFile layoutFile() {
        for (Match match : matches) {
            if (!SegmentPlacement.isDebugOnly(match.file())) {
                return match.file();
            }
        }
        return matches.getFirst().file();
    }

    private void reject(Reason reason, String cause) {
        if (firstRejection == null) {
            firstRejection = new Source.Missing(reason, cause);
        }
    }
}

package dev.objlens.profiler;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.archive.FileArchive;
import dev.objlens.common.binary.Binary;
import dev.objlens.common.binary.BinaryOptions;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.input.InputFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Location.Reason;
import dev.objlens.profiler.files.FileDates;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One search for the file of a mapping's image. Each file that is offered is opened once, checked, and then either used
 * as it is or closed. Offers are ignored once a file with both code and debug data has been found.
 */
final class BuildSearch implements AutoCloseable {
    /** Makes the placement of the file that was found. */
    interface Placer {
        /**
         * Returns the placement.
         *
         * @param layout the file with the program headers; null for an index
         * @param memberOffset where that file starts in the archive that was mapped; 0 if it was mapped itself
         */
        Placement place(@Nullable ElfFile layout, long memberOffset, Symbolizer symbolizer);
    }

    /** A file of the right build. An index has no ELF file. */
    private record Match(Binary binary, @Nullable ElfFile file, long memberOffset) {
        boolean hasCode() {
            return file != null && !SegmentPlacement.isDebugOnly(file);
        }
    }

    private final Mapping mapping;
    private final Image image;
    private final SymbolizerOptions symbolizerOptions;
    private final List<Match> matches = new ArrayList<>();
    private BinaryOptions options;
    private Source.@Nullable Missing firstRejection;

    /** Where the file that was last loaded starts in its archive. */
    private long memberOffset;

    BuildSearch(Mapping mapping, SymbolizerOptions options) {
        this.mapping = mapping;
        this.image = mapping.image();
        this.symbolizerOptions = options;
        this.options = options.binaryOptions();
    }

    /** Returns where a recorded path lies under another root, which ".." does not leave. */
    static Path under(Path root, String path) {
        return Path.of(root.toString(), Path.of("/", path).normalize().toString());
    }

    /** Has debug files looked for under another root first. */
    void addRoot(Path root) {
        List<Path> directories = new ArrayList<>(options.search().directories());
        directories.addFirst(under(root, "/usr/lib/debug"));
        options = options.withSearch(options.search().withDirectories(directories));
    }

    boolean hasMatch() {
        return !matches.isEmpty();
    }

    /** Offers a file that the user says is the right one, unless a build id says otherwise. */
    void offerTrusted(Path path) {
        if (wantsMore() && Files.isRegularFile(path)) {
            offer(path, lifetime -> Bytes.map(path, lifetime));
        }
    }

    /** Offers a file that may have been replaced since. Without a build id, its inode and dates must show that it was not. */
    void offerChecked(Path path) {
        String change = image.buildId() == null && wantsMore() && Files.isRegularFile(path)
                ? image.stamp().objectionTo(path)
                : null;
        if (change == null) {
            offerTrusted(path);
        } else {
            reject(Reason.OTHER_BUILD, change + "; 'perf record --buildid-mmap' records which build ran");
        }
    }

    /** Offers a file that a running process holds. Its inode cannot have gone to another, even if it was deleted. */
    void offerHeld(Path path) {
        if (image.buildId() != null || FileDates.hasInode(path, image.inode())) {
            offerTrusted(path);
        }
    }

    /** Offers bytes that outlive any binary. */
    void offerBytes(Bytes content) {
        if (wantsMore()) {
            offer(Path.of(content.name()), lifetime -> Bytes.wrap(content.name(), content.segment(), lifetime));
        }
    }

    /** Offers perf's copies of the build. */
    void offerCaches(List<PerfCache> caches) {
        BuildId id = image.buildId();
        for (int i = 0; id != null && i < caches.size() && wantsMore(); i++) {
            caches.get(i).offerTo(this, id);
        }
    }

    /**
     * Opens the best of the files, after searching by build id if none has the code. The caller must close the binary,
     * which has a {@link BinarySource} derived from it. If the result is null, {@link #failure} tells why.
     */
    @Nullable
    Binary open(Placer placer) {
        BuildId id = image.buildId();
        if (id != null && withCode() == null) {
            DebugSearch search = options.search();
            addFound(Binary.find(options, lifetime -> search.executable(id, image.baseName(), lifetime)));
        }
        if (id != null && matches.isEmpty()) {
            findDebugData(id);
        }
        if (matches.isEmpty()) {
            return null;
        }
        Match named = richest();
        Match other = named.hasCode() ? null : withCode();
        ElfFile layout = other == null ? named.file() : copyInto(named.binary(), other.binary());
        Symbolizer symbolizer = symbolizer(named);
        Placement placement = placer.place(layout, memberOffsetOf(other == null ? named : other), symbolizer);
        named.binary()
                .derived(BinarySource.class, BinarySource.class, _ -> new BinarySource(symbolizer, layout, placement));
        return named.binary().retain();
    }

    /** Returns the source that {@link #open} gave a binary. */
    static BinarySource sourceOf(Binary opened) {
        return opened.derived(BinarySource.class, BinarySource.class, _ -> {
            throw new IllegalStateException("not opened by a search");
        });
    }

    Source.Missing failure() {
        BuildId id = image.buildId();
        return firstRejection != null
                ? firstRejection
                : new Source.Missing(Reason.NOT_FOUND, id == null ? "not found" : "build " + id + " not found");
    }

    @Override
    public void close() {
        for (Match match : matches) {
            match.binary().close();
        }
    }

    /** Without an id, nothing says that two files are of one build, so the first must do. */
    private boolean wantsMore() {
        Match coded = withCode();
        return matches.isEmpty()
                || (image.buildId() != null
                        && (coded == null || !symbolizer(richest()).hasDebugData()));
    }

    private void offer(Path path, Function<Lifetime, Bytes> loader) {
        Binary binary = null;
        try {
            binary = Binary.load(path, options, lifetime -> code(loader.apply(lifetime)));
            if (!(binary.file() instanceof ElfFile file)) {
                throw new InputException(InputException.Kind.UNKNOWN_FORMAT, path, "not an ELF file");
            }
            BuildId actual = image.buildId() == null ? null : file.buildId();
            if (image.isBuild(actual)) {
                matches.add(new Match(binary.retain(), file, memberOffset));
            } else {
                String has = actual == null ? "has no build id" : "is build " + actual;
                reject(
                        Reason.OTHER_BUILD,
                        "build " + image.buildId() + " ran, but " + file.bytes().name() + " " + has);
            }
        } catch (InputException e) {
            reject(Reason.UNREADABLE, String.valueOf(e.getMessage()));
        } finally {
            if (binary != null) {
                binary.close();
            }
        }
    }

    /** Returns the ELF file in a stored one, which may be compressed, as kernel modules are, or be an APK or a jar. */
    private Bytes code(Bytes stored) {
        memberOffset = 0;
        if (ElfFile.recognizes(stored)) {
            return stored;
        }
        Bytes unpacked = InputFile.unpacked(stored);
        if (!FileArchive.recognizes(unpacked)) {
            return unpacked;
        }
        FileArchive archive = FileArchive.parse(unpacked);
        String name = ImageNames.memberName(image.name());
        FileArchive.Entry member = name != null ? archive.entry(name) : archive.entryAt(mapping.fileOffset());
        if (member == null) {
            String wanted = name != null ? name : "stored at offset 0x" + Long.toHexString(mapping.fileOffset());
            throw new InputException(stored.name(), "the archive has no member " + wanted);
        }
        // Offsets count from the member's start where the name says which member it is.
        memberOffset = name != null ? 0 : member.offset();
        return member.contents();
    }

    /** A copy of a library knows nothing of the archive that it was mapped from, but the archive's own copy does. */
    private long memberOffsetOf(Match chosen) {
        for (Match match : matches) {
            if (match.memberOffset() != 0) {
                return match.memberOffset();
            }
        }
        return chosen.memberOffset();
    }

    private void findDebugData(BuildId id) {
        try {
            addFound(Symbolizer.find(id, symbolizerOptions.withSearch(options.search())));
        } catch (InputException e) {
            if (e.kind() != InputException.Kind.NOT_FOUND) {
                reject(Reason.UNREADABLE, String.valueOf(e.getMessage()));
            }
        }
    }

    private void addFound(@Nullable Binary binary) {
        if (binary != null) {
            boolean isElf = ElfFile.recognizes(binary.bytes());
            matches.add(new Match(binary, isElf && binary.file() instanceof ElfFile file ? file : null, 0));
        }
    }

    private @Nullable Match withCode() {
        for (Match match : matches) {
            if (match.hasCode()) {
                return match;
            }
        }
        return null;
    }

    /** A file may have been stripped since it ran, while perf's copy was not. */
    private Match richest() {
        Match richest = matches.getFirst();
        if (matches.size() > 1 && !symbolizer(richest).hasDebugData()) {
            for (Match match : matches) {
                richest = richness(match.file()) > richness(richest.file()) ? match : richest;
            }
        }
        return richest;
    }

    private static int richness(@Nullable ElfFile file) {
        return file == null || file.hasDebugSection(".debug_info") ? 2 : file.hasSymbolTable() ? 1 : 0;
    }

    private Symbolizer symbolizer(Match match) {
        return Symbolizer.of(match.binary(), symbolizerOptions);
    }

    /** Returns another binary's file as a copy that lives as long as a binary. */
    private static ElfFile copyInto(Binary owner, Binary other) {
        Bytes bytes = other.bytes();
        Lifetime lifetime = owner.lifetime();
        return ElfFile.parse(
                Bytes.wrap(bytes.name(), lifetime.allocate(bytes.size()).copyFrom(bytes.segment()), lifetime));
    }

    private void reject(Reason reason, String cause) {
        if (firstRejection == null) {
            firstRejection = new Source.Missing(reason, cause);
        }
    }
}

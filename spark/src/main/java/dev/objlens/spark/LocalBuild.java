package dev.objlens.spark;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.SupplementLink;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One build's files on an executor's disk, checked against its id. Its folder is laid out as a build-id tree. */
final class LocalBuild {
    private final BuildId id;
    private final Path folder;
    private final SymbolizerOptions options;
    /** Why a file was rejected, or else the first damage that a lookup met. */
    private final AtomicReference<@Nullable String> firstFault = new AtomicReference<>();

    /** A failure to read the executor's own copy, which says nothing about the build. */
    private volatile @Nullable InputException unreadable;

    private boolean fetched;
    private boolean hasDebugData;
    private @Nullable Path file;
    private @Nullable List<Segment> codeSegments;
    private volatile @Nullable Symbolizer symbolizer;

    LocalBuild(BuildId id, Path folder, Resources resources) {
        this.id = id;
        this.folder = folder;
        this.options = optionsFor(folder, resources).withDamageListener(this::noteDamage);
    }

    /** Returns options that use only the files in a folder, whatever is installed on the executor. */
    static SymbolizerOptions optionsFor(Path folder, Resources resources) {
        return SymbolizerOptions.standard()
                .withResources(resources)
                .withCache(null)
                .withSearch(DebugSearch.standard().withDirectories(List.of(folder)));
    }

    BuildId id() {
        return id;
    }

    Path folder() {
        return folder;
    }

    /** Fetches the build at the first call, and tells whether it has a usable file. */
    synchronized boolean fetch(RemoteStore store) throws IOException {
        if (!fetched) {
            file = chooseFile(store);
            if (file != null) {
                fetchSupplement(file, store);
            }
            if (!isComplete()) {
                store.requireFolders();
            }
            fetched = true;
        }
        return file != null;
    }

    /** Opens the fetched file unless it is open, and tells whether it had to. */
    synchronized boolean open() {
        if (symbolizer != null) {
            return false;
        }
        symbolizer = Symbolizer.open(Objects.requireNonNull(file), options);
        return true;
    }

    Symbolizer symbolizer() {
        return Objects.requireNonNull(symbolizer);
    }

    /** Returns the memory that closing would free, or -1 if it is not open. */
    long heldBytes() {
        Symbolizer open = symbolizer;
        return open == null ? -1 : open.binary().lifetime().heldBytes();
    }

    /** Unmaps the files but keeps them on disk. No task may be using the build. */
    synchronized void close() {
        if (symbolizer != null) {
            symbolizer.close();
            symbolizer = null;
        }
    }

    /** Returns the segments that turn file offsets of code into link addresses; none if they cannot be had. */
    synchronized List<Segment> codeSegments(RemoteStore store) throws IOException {
        if (codeSegments == null) {
            List<Segment> found = intactCode(symbolizer().segments());
            Path executable = folder.resolve("executable");
            if (found.isEmpty() && fetchFirst(store.executableCandidates(id), true, id, executable, store)) {
                try (Lifetime lifetime = new Lifetime()) {
                    found = intactCode(ObjectFile.open(executable, lifetime).segments());
                }
                Files.delete(executable);
            }
            if (found.isEmpty()) {
                store.requireFolders();
            }
            codeSegments = found;
        }
        return codeSegments;
    }

    /** Tells whether all that was looked for has been found and is sound. */
    synchronized boolean isComplete() {
        return hasDebugData && firstFault() == null && (codeSegments == null || !codeSegments.isEmpty());
    }

    void noteDamage(InputException damage) {
        noteFault(damage.messageWithout(damage.file()));
        if (damage.kind() == InputException.Kind.UNREADABLE && damage.file().startsWith(folder.toString())) {
            unreadable = damage;
        }
    }

    /** Fails the task if answers may lack what the executor could not read, so that Spark tries again. */
    void requireReadable() throws IOException {
        if (unreadable != null) {
            throw new IOException(unreadable);
        }
    }

    /** Returns the first thing that went wrong, or null. */
    @Nullable
    String firstFault() {
        return firstFault.get();
    }

    /** A file with debug data wins. One that has only symbols is kept in case there is none. */
    private @Nullable Path chooseFile(RemoteStore store) throws IOException {
        Path best = folder.resolve("debug-data");
        Path symbolsOnly = folder.resolve("symbols");
        for (org.apache.hadoop.fs.Path candidate : store.debugCandidates(id)) {
            if (store.copy(candidate, best) && keepIfUseful(best, candidate.toString(), symbolsOnly)) {
                return best;
            }
        }
        if (store.download(id, false, best, this::noteFault) && keepIfUseful(best, "debuginfod", symbolsOnly)) {
            return best;
        }
        return Files.exists(symbolsOnly) ? symbolsOnly : null;
    }

    private boolean keepIfUseful(Path copy, String origin, Path symbolsOnly) throws IOException {
        try (Symbolizer trial =
                Symbolizer.open(copy, optionsFor(folder, options.binaryOptions().resources()))) {
            if (!id.equals(trial.buildId())) {
                noteFault(origin + ": has the build id " + trial.buildId());
            } else if (trial.hasDebugData()) {
                hasDebugData = true;
                return true;
            } else if (!Files.exists(symbolsOnly)) {
                Files.move(copy, symbolsOnly);
            }
        } catch (InputException e) {
            reject(e, copy, origin);
        }
        Files.deleteIfExists(copy);
        return false;
    }

    /** Debug files that went through dwz keep shared data in a second file. */
    private void fetchSupplement(Path debugFile, RemoteStore store) throws IOException {
        SupplementLink link = supplementOf(debugFile);
        if (link != null) {
            Path target = folder.resolve(RemoteStore.treePath(link.id()) + ".debug");
            if (!fetchFirst(store.dwarfCandidates(link.id()), false, link.id(), target, store)) {
                noteFault("its supplementary file " + link.id() + " is missing");
            }
        }
    }

    /** Returns null also for an index, and for a damaged link, which the symbolizer reports. */
    static @Nullable SupplementLink supplementOf(Path debugFile) {
        try (Lifetime lifetime = new Lifetime()) {
            SupplementLink link = SupplementLink.of(ObjectFile.open(debugFile, lifetime));
            return link == null || link.id().hex().length() < 4 ? null : link;
        } catch (InputException e) {
            return null;
        }
    }

    private boolean fetchFirst(
            List<org.apache.hadoop.fs.Path> candidates,
            boolean executable,
            BuildId wanted,
            Path target,
            RemoteStore store)
            throws IOException {
        for (org.apache.hadoop.fs.Path candidate : candidates) {
            if (store.copy(candidate, target)) {
                try (Lifetime lifetime = new Lifetime()) {
                    ObjectFile copy = ObjectFile.open(target, lifetime);
                    if (executable ? wanted.equals(copy.buildId()) : new SupplementLink("", wanted).matches(copy)) {
                        return true;
                    }
                    noteFault(candidate + ": has the build id " + copy.buildId());
                } catch (InputException e) {
                    reject(e, target, candidate.toString());
                }
                Files.delete(target);
            }
        }
        return store.download(wanted, executable, target, this::noteFault);
    }

    /** A local copy that cannot be read is the executor's fault, not the build's. */
    private void reject(InputException cause, Path copy, String origin) throws IOException {
        if (cause.kind() == InputException.Kind.UNREADABLE) {
            throw new IOException(cause);
        }
        noteFault(origin + ": " + cause.messageWithout(copy));
    }

    private void noteFault(String message) {
        firstFault.compareAndSet(null, message);
    }

    /** objcopy --only-keep-debug empties the segments of code and changes their offsets. */
    private static List<Segment> intactCode(List<Segment> segments) {
        return segments.stream()
                .filter(segment ->
                        segment.executable() && segment.fileSize() > 0 && segment.fileSize() == segment.memorySize())
                .toList();
    }
}

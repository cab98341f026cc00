package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch.Found;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.macho.UniversalFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One search in progress: it checks the files offered to it, and keeps the best. */
final class Candidates {
    private final Wanted wanted;
    private final Lifetime lifetime;
    private final Listener listener;
    private final Set<Path> seen = new HashSet<>();
    private @Nullable Found best;
    private boolean complete;
    private @Nullable String firstRejection;

    Candidates(Wanted wanted, Lifetime lifetime, Listener listener) {
        this.wanted = wanted;
        this.lifetime = lifetime;
        this.listener = listener;
    }

    /** Tells whether the search can stop. Further offers are then ignored. */
    boolean isComplete() {
        return complete;
    }

    @Nullable
    Found best() {
        return best;
    }

    /** Returns the first file that exists but was rejected, and why. */
    @Nullable
    String firstRejection() {
        return firstRejection;
    }

    /** Keeps a binary from being taken for its own debug file. */
    void exclude(Path path) {
        seen.add(path);
    }

    void offerAll(List<Path> paths) {
        for (Path path : paths) {
            offer(path);
        }
    }

    void offer(Path path) {
        if (complete || !seen.add(path)) {
            return;
        }
        if (!Files.exists(path)) {
            listener.tried(path.toString(), "no such file");
            return;
        }
        try {
            ObjectFile file = open(path, wanted.id(), lifetime);
            String mismatch = wanted.mismatch(file);
            if (mismatch != null) {
                reject(path, mismatch);
            } else if (wanted.isSatisfiedBy(file)) {
                listener.tried(path.toString(), "found");
                best = new Found(path, file);
                complete = true;
            } else if (best == null && wanted.gainsSymbolsFrom(file)) {
                listener.tried(path.toString(), "has symbols but no DWARF; kept unless a better file is found");
                best = new Found(path, file);
            } else {
                reject(path, "has no debug data");
            }
        } catch (InputException e) {
            reject(path, e.messageWithout(path));
        }
    }

    /** Opens a file, or of a universal one the slice with the given id. */
    static ObjectFile open(Path path, @Nullable BuildId id, Lifetime lifetime) {
        Bytes bytes = Bytes.map(path, lifetime);
        if (!UniversalFile.recognizes(bytes)) {
            return ObjectFile.parse(bytes);
        }
        UniversalFile universal = UniversalFile.parse(bytes);
        InputException failure = new InputException(path, "is from another build: no slice has the id " + id);
        for (UniversalFile.Slice slice : universal.slices()) {
            try {
                ObjectFile file = ObjectFile.parse(universal.contents(slice));
                if (id != null && id.equals(file.buildId())) {
                    return file;
                }
            } catch (InputException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private void reject(Path path, String reason) {
        listener.tried(path.toString(), "rejected: " + reason);
        if (firstRejection == null) {
            firstRejection = path + ": " + reason;
        }
    }
}

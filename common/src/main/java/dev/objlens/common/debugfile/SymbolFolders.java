package dev.objlens.common.debugfile;

import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.object.BuildId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The folders, archives and files of {@code --symbols}, whose layout is unknown. The usual layouts are probed first, so
 * that a large store is not walked for a file that it has. Otherwise all is catalogued once. Threads may share it.
 */
final class SymbolFolders {
    static final SymbolFolders NONE = new SymbolFolders(List.of());

    /** A long-lived process walks again for what is missing, but spends at most a twentieth of its time on that. */
    private static final int REST_PER_WALK = 20;

    private static final long LEAST_REST_NANOS = 5_000_000_000L;

    final List<Path> places;
    private @Nullable SymbolCatalog catalog;
    private long staleAt;

    SymbolFolders(List<Path> places) {
        this.places = List.copyOf(places);
    }

    /** Offers the files that have an id, and the compressed files that may have it, judging by {@code name}. */
    void offer(BuildId id, @Nullable String name, Candidates candidates, Listener listener) {
        for (Path place : places) {
            for (String probe : List.of(
                    SearchPaths.nameInTree(id) + ".debug",
                    SearchPaths.nameInTree(id),
                    id.hex() + "/" + Debuginfod.DEBUG_FILE,
                    id.hex() + "/" + Debuginfod.EXECUTABLE)) {
                if (Files.isRegularFile(place.resolve(probe))) {
                    candidates.offer(new SymbolCatalog.Item(place.resolve(probe), null));
                }
            }
        }
        if (!places.isEmpty() && !candidates.isComplete()) {
            List<SymbolCatalog.Item> items = catalog(listener).mayHave(id, name);
            for (SymbolCatalog.Item item : items) {
                candidates.offer(item);
            }
            if (items.isEmpty()) {
                listener.tried(places.toString(), "no file has the id " + id);
            }
        }
    }

    List<Path> filesNamed(String name, Listener listener) {
        return places.isEmpty() ? List.of() : catalog(listener).filesNamed(name);
    }

    /** A second read of a pipe would find it empty, or wait for ever. */
    private boolean hasPipe() {
        for (Path place : places) {
            if (Files.exists(place) && !Files.isDirectory(place) && !Files.isRegularFile(place)) {
                return true;
            }
        }
        return false;
    }

    private synchronized SymbolCatalog catalog(Listener listener) {
        long start = System.nanoTime();
        if (catalog == null || (start - staleAt > 0 && !hasPipe())) {
            catalog = new SymbolCatalog(places, listener);
            long end = System.nanoTime();
            staleAt = end + Math.max(LEAST_REST_NANOS, REST_PER_WALK * (end - start));
        }
        return catalog;
    }
}

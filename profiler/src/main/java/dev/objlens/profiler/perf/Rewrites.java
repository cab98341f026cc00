package dev.objlens.profiler.perf;

import dev.objlens.profiler.Image;
import dev.objlens.profiler.files.FileDates;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a file was replaced or written to after it was mapped and before the recording ended. perf reads build
 * ids by path when it ends, so the id that it gives such a file is that of a build which may never have run.
 */
final class Rewrites {
    private Rewrites() {}

    /**
     * Checks the file that is at an image's path now.
     *
     * @param mappedTime when the file was first mapped, on the recording's clock
     * @param hasId whether perf gave it a build id. Without one, a change after the recording counts too.
     */
    static boolean happenedTo(Image file, long mappedTime, boolean hasId, RecordingClock clock) {
        Instant end = clock.end();
        if (end == null || file.inode() == 0) {
            return false;
        }
        Path path;
        try {
            path = Path.of(file.name());
        } catch (InvalidPathException e) {
            return false;
        }
        FileDates now = FileDates.of(path);
        if (now == null) {
            return false;
        }
        if (!now.isInode(file.inode())) {
            Instant mapped = clock.notBefore(mappedTime);
            return mapped != null && arrivedBetween(path, now, mapped.minus(FileDates.TICK), end.plus(FileDates.TICK));
        }
        // The later bound, so that a file which was built just before it ran is never suspected.
        Instant mapped = clock.notAfter(mappedTime);
        Instant start = mapped == null ? null : mapped.plus(FileDates.TICK);
        // perf's cache takes a hard link to the file, which counts as a change but leaves it as it was.
        Instant last = hasId ? end : Instant.MAX;
        return isBetween(now.modified(), start, last)
                || isBetween(now.born(), start, last)
                || (now.links() == 1 && isBetween(now.changed(), start, end));
    }

    /**
     * Tells whether a file came to its path in a span of time, by itself or with a folder. One that was there earlier is
     * the twin of a container's file, and one that came later is a copy; perf's id holds for both.
     */
    private static boolean arrivedBetween(Path path, FileDates file, Instant start, Instant end) {
        if (isBetween(file.changed(), start, end) || isBetween(file.born(), start, end)) {
            return true;
        }
        for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
            FileDates dates = FileDates.of(folder);
            // A new entry in a folder sets both dates; a move of the folder itself sets only one.
            if (dates != null
                    && isBetween(dates.changed(), start, end)
                    && !dates.changed().equals(dates.modified())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isBetween(Instant date, @Nullable Instant start, Instant end) {
        return start != null && date.isAfter(start) && !date.isAfter(end);
    }
}

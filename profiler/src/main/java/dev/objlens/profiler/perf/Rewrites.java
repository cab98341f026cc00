package dev.objlens.profiler.perf;

import dev.objlens.profiler.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that were written after they were mapped and before the recording ended. perf reads build ids by path
 * when it ends, so the id that it gives such a file is that of a build which may never have run.
 */
final class Rewrites {
    private static final Duration FILE_CLOCK_TICK = Duration.ofMillis(20);

    private final @Nullable Path recording;
    private final @Nullable Instant written;
    private final Map<String, Long> firstMapped = new HashMap<>();
    private long earliest;
    private long latest;

    Rewrites(@Nullable Path recording, @Nullable Instant written) {
        this.recording = recording;
        this.written = written;
    }

    /** Takes the time of a record, in nanoseconds of perf's clock, or 0 if it has none. */
    void noteTime(long time) {
        if (time > 0) {
            earliest = earliest == 0 ? time : Math.min(earliest, time);
            latest = Math.max(latest, time);
        }
    }

    /** Returns true if the path is new. */
    boolean noteMapped(Image file, long time) {
        int known = firstMapped.size();
        firstMapped.merge(file.name(), time, Math::min);
        return firstMapped.size() > known;
    }

    boolean include(Image file) {
        Long mapped = firstMapped.get(file.name());
        if (mapped == null || written == null || file.inode() == 0) {
            return false;
        }
        // Counting back from the end gives a date that is never too early, so an untouched file is never suspected.
        Instant mappedAt =
                written.minusNanos(latest - Math.max(mapped, earliest)).plus(FILE_CLOCK_TICK);
        try {
            Path path = Path.of(file.name());
            Instant modified = Files.getLastModifiedTime(path).toInstant();
            return modified.isAfter(mappedAt)
                    && !modified.isAfter(written)
                    && (Long.valueOf(file.inode()).equals(Files.getAttribute(path, "unix:ino")) || isOriginal(written));
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    /** The dates of a recording that was copied, along with its programs, say nothing of what happened during it. */
    private boolean isOriginal(Instant end) throws IOException {
        return recording != null
                && !Files.readAttributes(recording, BasicFileAttributes.class)
                        .creationTime()
                        .toInstant()
                        .isAfter(end.minusNanos(latest - earliest));
    }
}

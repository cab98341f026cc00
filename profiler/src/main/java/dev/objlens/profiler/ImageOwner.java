package dev.objlens.profiler;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The process that mapped an image.
 *
 * @param pid 0 if unknown
 * @param isLocal whether it ran on this machine, so that {@code /proc} may still show it
 * @param startedAfter a date before its start, if one is known
 * @param runningAt a date by which it had started, which tells it from a later process with its pid; null for one that
 *     is running now
 * @param user the id of a user who may be taken for the process's, or -1
 */
public record ImageOwner(
        long pid,
        boolean isLocal,
        @Nullable Instant startedAfter,
        @Nullable Instant runningAt,
        int user) {
    static final ImageOwner UNKNOWN = of(0, false);

    static ImageOwner of(long pid, boolean isLocal) {
        return new ImageOwner(pid, isLocal, null, null, -1);
    }
}

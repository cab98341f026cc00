package dev.objlens.profiler.perf;

import dev.objlens.profiler.files.FileDates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Turns the times of a recording's records, which count nanoseconds from the machine's boot, into dates that can be
 * compared with those of files. It gives bounds, from the best of these sources:
 *
 * <ol>
 *   <li>the pair of readings that {@code perf record -k} stores;
 *   <li>the birth and last write of the recording's file, if they enclose all of it and so are not those of a copy;
 *   <li>this machine's uptime, if the recording can be from this boot.
 * </ol>
 */
final class RecordingClock {
    /** How long after its last record perf may still be reading build ids. */
    private static final Duration FINISHING_TIME = Duration.ofSeconds(10);

    /** perf's default clock starts up to this much off the kernel's, and is not corrected by NTP, so it drifts. */
    private static final long BOOT_ERROR_NANOS = 2_000_000_000L;

    private static final long NANOS_PER_NANO_OF_DRIFT = 5000;

    /** The earliest and the latest date at which the recording's clock may have read 0. */
    private record Origin(Instant earliest, Instant latest) {}

    private final @Nullable Instant born;
    private final @Nullable Instant written;
    private @Nullable Instant statedOrigin;
    private @Nullable Origin boot;
    private long first;
    private long last;

    /**
     * Starts with no times.
     *
     * @param file the recording's file, if it is an ordinary one
     * @param written a date by which the recording had ended
     */
    RecordingClock(@Nullable Path file, @Nullable Instant written) {
        FileDates dates = file == null || written == null ? null : FileDates.of(file);
        this.born = dates == null ? null : dates.born();
        this.written = written;
    }

    /** Takes the time of a record, or 0 if it has none. Unlike the rest, this is called for every sample. */
    void noteTime(long time) {
        if (time > 0) {
            first = first == 0 ? time : Math.min(first, time);
            last = Math.max(last, time);
        }
    }

    /** Takes the readings of HEADER_CLOCK_DATA: nanoseconds since 1970, and the recording's clock at that moment. */
    void noteReadings(long wallClock, long recordingClock) {
        statedOrigin = Instant.EPOCH.plusNanos(wallClock).minusNanos(recordingClock);
    }

    /** Notes that the recording is from this machine and kernel, though perhaps from an earlier boot. */
    void noteLocal() {
        try {
            String text = Files.readString(Path.of("/proc/uptime"));
            // Only the uptime counts time spent suspended. perf's clock may follow either, so allow for both.
            long uptime = (long) (Double.parseDouble(text.substring(0, Math.max(text.indexOf(' '), 0))) * 1e9);
            long awake = System.nanoTime();
            long error = BOOT_ERROR_NANOS + Math.max(uptime, awake) / NANOS_PER_NANO_OF_DRIFT;
            Instant now = Instant.now();
            boot = new Origin(
                    now.minusNanos(Math.max(uptime, awake) + error), now.minusNanos(Math.min(uptime, awake) - error));
        } catch (IOException | NumberFormatException e) {
            boot = null;
        }
    }

    /** Returns a date that is not after a time, or null. The time 0 stands for the start of the recording. */
    @Nullable
    Instant notBefore(long time) {
        Origin origin = origin();
        return origin == null ? null : origin.earliest().plusNanos(Math.max(time, first));
    }

    /** Returns a date that is not before a time, or null. The time 0 stands for the start of the recording. */
    @Nullable
    Instant notAfter(long time) {
        Origin origin = origin();
        // A copy is written later than the original, so counting back from its date is never too early.
        Instant counted = written == null ? null : written.minusNanos(last);
        Instant latest = origin == null ? counted : earlier(origin.latest(), counted);
        return latest == null ? null : latest.plusNanos(Math.max(time, first));
    }

    /** Returns a date by which perf had read all build ids, or null. */
    @Nullable
    Instant end() {
        Origin origin = origin();
        return origin == null || isOriginal()
                ? written
                : earlier(origin.latest().plusNanos(last).plus(FINISHING_TIME), written);
    }

    private @Nullable Origin origin() {
        if (statedOrigin != null) {
            return new Origin(statedOrigin, statedOrigin);
        }
        if (born != null && written != null && isOriginal()) {
            return new Origin(born.minusNanos(first), written.minusNanos(last));
        }
        Instant bound = written != null ? written : Instant.now();
        return boot == null || boot.earliest().plusNanos(last).isAfter(bound) ? null : boot;
    }

    private boolean isOriginal() {
        return born != null
                && written != null
                && last > first
                && !born.plusNanos(last - first).isAfter(written);
    }

    private static Instant earlier(Instant one, @Nullable Instant other) {
        return other != null && other.isBefore(one) ? other : one;
    }
}

package dev.objlens.profiler;

import dev.objlens.profiler.Location.Reason;
import dev.objlens.profiler.files.FileDates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A process's generated code, named by the first perf map that can be its own. That may appear late, or be deleted. */
final class GeneratedCode implements Source {
    /**
     * Where a process's map may lie.
     *
     * @param isShared whether others can write there, as to {@code /tmp}
     */
    record Place(Path file, ImageOwner process, boolean isShared) {}

    private static final int ROOT = 0;

    private final List<Place> places;
    private final Function<Path, PerfMap> maps;
    private Source last = new Missing(Reason.NOT_FOUND, "generated code, and no perf map or jitdump names it");

    /** A map that was accepted stays so, though its process ends and can no longer vouch for it. */
    private @Nullable Place accepted;

    GeneratedCode(List<Place> places, Function<Path, PerfMap> maps) {
        this.places = places;
        this.maps = maps;
    }

    @Override
    public List<Location> resolve(Mapping mapping, long[] addresses) {
        return current().resolve(mapping, addresses);
    }

    @Override
    public Coverage coverage() {
        return current().coverage();
    }

    private synchronized Source current() {
        for (Place place : places) {
            if (Files.isRegularFile(place.file())) {
                String objection = accepted != null && accepted.file().equals(place.file()) ? null : objectionTo(place);
                if (objection == null) {
                    accepted = place;
                    last = maps.apply(place.file()).refreshed();
                    break;
                }
                if (accepted == null) {
                    last = new Missing(Reason.OTHER_BUILD, place.file() + " is not used: " + objection);
                }
            }
        }
        return last;
    }

    /** Pids are reused and nothing cleans up the maps, so returns why a map must be another process's, or null. */
    private static @Nullable String objectionTo(Place place) {
        ImageOwner process = place.process();
        try {
            Instant written = Files.getLastModifiedTime(place.file()).toInstant();
            Instant running = place.isShared() && process.isLocal() ? ProcFiles.startOf(process.pid()) : null;
            boolean isSame = running != null && ProcFiles.isRunning(process);
            if (FileDates.isBefore(written, process.startedAfter())
                    || (isSame && FileDates.isBefore(written, running))) {
                return "it was last written before the process started";
            }
            if (running != null && !isSame && written.isAfter(running)) {
                return "it was written by a later process with the same pid";
            }
            int user = isSame ? ProcFiles.userOf(process.pid()) : process.user();
            // Both a link and its target must be trusted.
            boolean isTrusted = !place.isShared()
                    || (belongsTo(user, place.file(), LinkOption.NOFOLLOW_LINKS) && belongsTo(user, place.file()));
            return isTrusted
                    ? null
                    : "it belongs to "
                            + Files.getOwner(place.file(), LinkOption.NOFOLLOW_LINKS)
                                    .getName()
                            + ", who is not known to be the process's user; if it is right, give its folder as --symfs";
        } catch (IOException e) {
            return "its date and owner cannot be read";
        }
    }

    private static boolean belongsTo(int processUser, Path file, LinkOption... options) throws IOException {
        return Files.getAttribute(file, "unix:uid", options) instanceof Integer owner
                && (owner == ROOT
                        || owner == processUser
                        || owner == ProcFiles.userOf(ProcessHandle.current().pid())
                        || Files.getOwner(file, options).getName().equals(System.getProperty("user.name")));
    }
}

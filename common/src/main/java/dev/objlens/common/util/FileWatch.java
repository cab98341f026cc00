package dev.objlens.common.util;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a mapped file was written to. Its pages then change under the reader, mostly without any fault, so
 * nothing that was read can be trusted. A file that was deleted, or replaced by a rename, is still whole.
 */
public final class FileWatch {
    /** A hundred times what it takes to look at one file. */
    private static final long NANOS_BETWEEN_LOOKS = 200_000;

    private static final InheritableThreadLocal<@Nullable FileWatch> OF_COMMAND = new InheritableThreadLocal<>();

    /** Ends a command. It is no InputException, since those cost only a part of the work. */
    private static final class Stop extends RuntimeException {}

    private static final class Stamp {
        final Path path;
        final BasicFileAttributes mapped;

        Stamp(Path path, BasicFileAttributes mapped) {
            this.path = path;
            this.mapped = mapped;
        }

        boolean isStale() {
            try {
                BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
                return Objects.equals(now.fileKey(), mapped.fileKey()) && !isSameVersion(now, mapped);
            } catch (IOException e) {
                return false;
            }
        }
    }

    private final @Nullable FileWatch command;
    private final Set<Stamp> stamps = new HashSet<>();
    private @Nullable Path changed;
    private long lookedAt = System.nanoTime();
    private boolean stopsCommand;

    /** Makes a watch, which also reports to that of the command that this thread works for. */
    public FileWatch() {
        command = OF_COMMAND.get();
    }

    /**
     * Watches all that this thread, and the threads that it starts, map until {@link #endCommand}.
     *
     * @param stops whether a change makes {@link #stopIfChanged} throw
     */
    public static FileWatch startCommand(boolean stops) {
        FileWatch watch = new FileWatch();
        watch.stopsCommand = stops;
        OF_COMMAND.set(watch);
        return watch;
    }

    public void endCommand() {
        OF_COMMAND.set(command);
    }

    /** Tells whether the running command, if there is one, is bound to fail because a file has changed. */
    public static boolean isCommandSpoiled(boolean lookNow) {
        FileWatch watch = OF_COMMAND.get();
        return watch != null && watch.stopsCommand && watch.changedFile(lookNow) != null;
    }

    /** Keeps a command from giving out results that may come from a changed file. */
    public static void stopIfChanged(boolean lookNow) {
        if (isCommandSpoiled(lookNow)) {
            throw new Stop();
        }
    }

    public static boolean isSameVersion(BasicFileAttributes one, BasicFileAttributes other) {
        return one.size() == other.size() && one.lastModifiedTime().equals(other.lastModifiedTime());
    }

    public void add(Path path, BasicFileAttributes attributes) {
        Stamp stamp = new Stamp(path, attributes);
        add(stamp);
        if (command != null) {
            command.add(stamp);
        }
    }

    /** Unless {@code lookNow} is set, it looks at the files so seldom that it can be called for every answer. */
    public synchronized @Nullable Path changedFile(boolean lookNow) {
        long now = System.nanoTime();
        if (changed == null && (lookNow || now - lookedAt > NANOS_BETWEEN_LOOKS * stamps.size())) {
            lookedAt = now;
            for (Stamp stamp : stamps) {
                changed = changed == null && stamp.isStale() ? stamp.path : changed;
            }
        }
        return changed;
    }

    /** Says that the files are no longer mapped. */
    public synchronized void end() {
        if (command != null) {
            command.forget(stamps, changedFile(true));
        }
        stamps.clear();
    }

    private synchronized void add(Stamp stamp) {
        stamps.add(stamp);
    }

    /** Of a command that carries on after changes, the latest is the likeliest cause of a failure. */
    private synchronized void forget(Set<Stamp> unmapped, @Nullable Path changedAmongThem) {
        for (Stamp stamp : unmapped) {
            stamps.remove(stamp);
        }
        if (changedAmongThem != null && (changed == null || !stopsCommand)) {
            changed = changedAmongThem;
        }
    }
}

package dev.objlens.common.util;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns paths as users, binaries and the environment give them into places on this machine. */
public final class RealPaths {
    private static final int LONGEST_PATH = 4096;
    private static final int LONGEST_TAIL = 32;

    private RealPaths() {}

    /** Returns the path with its links resolved or, if there is no such file, just made absolute. */
    public static Path of(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path.toAbsolutePath();
        }
    }

    /** Returns a path that a binary holds, or null if no file can have it here: the locale may lack its letters. */
    public static @Nullable Path recorded(String path) {
        try {
            return path.length() > LONGEST_PATH ? null : Path.of(path);
        } catch (InvalidPathException e) {
            return null;
        }
    }

    /** Returns the ends of a path, longest first, any of which may hang under another folder after a move. */
    public static List<Path> tails(Path path) {
        List<Path> tails = new ArrayList<>();
        int count = path.getNameCount();
        for (int first = Math.max(0, count - LONGEST_TAIL); first < count; first++) {
            tails.add(path.subpath(first, count));
        }
        return tails;
    }

    /** Returns the folder for a user's caches, or null if the environment names neither it nor a home. */
    public static @Nullable Path userCaches(Map<String, String> environment) {
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", "");
        return !caches.isEmpty() ? Path.of(caches) : home.isEmpty() ? null : Path.of(home, ".cache");
    }
}

package dev.objlens.common.debugfile;

import dev.objlens.common.object.BuildId;
import dev.objlens.common.output.CacheFiles;
import dev.objlens.common.text.Hex;
import dev.objlens.common.util.RealPaths;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;

/**
 * The folder of downloads, kept as elfutils' client keeps it: a file is {@code ID/KIND}, an empty file records a miss,
 * and three small files at the top hold the settings, each a number of seconds.
 */
final class DebuginfodCache {
    private static final String CLEAN_INTERVAL = "cache_clean_interval_s";
    private static final long DAY_SECONDS = 86_400;
    private static final long DEFAULT_MISS_SECONDS = 600;

    final Path folder;

    DebuginfodCache(Map<String, String> environment) {
        this.folder = locate(environment);
    }

    private static Path locate(Map<String, String> environment) {
        String chosen = environment.getOrDefault("DEBUGINFOD_CACHE_PATH", "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen);
        }
        String home = environment.getOrDefault("HOME", "");
        home = home.isEmpty() ? System.getProperty("user.home") : home;
        Path legacy = Path.of(home, ".debuginfod_client_cache");
        if (Files.isDirectory(legacy)) {
            return legacy;
        }
        Path caches = RealPaths.userCaches(environment);
        return (caches == null ? Path.of(home, ".cache") : caches).resolve("debuginfod_client");
    }

    Path entry(BuildId id, String kind) {
        return folder.resolve(id.hex()).resolve(kind);
    }

    boolean isRecentMiss(Path entry) throws IOException {
        return Files.isRegularFile(entry)
                && Files.size(entry) == 0
                && secondsSince(Files.getLastModifiedTime(entry)) < setting("cache_miss_s", DEFAULT_MISS_SECONDS);
    }

    void recordMiss(Path entry) throws IOException {
        // Another process may have stored the file meanwhile.
        if (!Files.exists(entry) || Files.size(entry) == 0) {
            CacheFiles.write(entry, (_, _) -> {});
        }
    }

    /** Sets the time of access, by which cleaning goes and which many file systems do not keep by themselves. */
    static void markUsed(Path entry) {
        try {
            Files.getFileAttributeView(entry, BasicFileAttributeView.class).setTimes(null, now(), null);
        } catch (IOException e) {
            // The cache is read-only, so nothing will be cleaned either.
        }
    }

    /** Deletes downloads that have not been used for a week, at most once a day, or as the settings say. */
    void cleanIfDue() {
        // The date of this file is that of the last cleaning.
        Path stamp = folder.resolve(CLEAN_INTERVAL);
        try {
            if (!Files.exists(stamp)) {
                byte[] text = Long.toString(DAY_SECONDS).getBytes(StandardCharsets.UTF_8);
                if (Files.isWritable(folder)) {
                    CacheFiles.write(stamp, (channel, _) -> channel.write(ByteBuffer.wrap(text)));
                }
            } else if (secondsSince(Files.getLastModifiedTime(stamp)) >= setting(CLEAN_INTERVAL, DAY_SECONDS)) {
                Files.setLastModifiedTime(stamp, now());
                clean(setting("max_unused_age_s", 7 * DAY_SECONDS));
            }
        } catch (IOException e) {
            // Cleaning is tried again when it is next due.
        }
    }

    /** Touches only names that this client writes, and follows no link, in case the user chose a folder in other use. */
    private void clean(long unusedSeconds) throws IOException {
        try (DirectoryStream<Path> builds = Files.newDirectoryStream(folder)) {
            for (Path build : builds) {
                String name = String.valueOf(build.getFileName());
                if (Hex.endOfDigits(name, 0, name.length()) == name.length()
                        && Files.isDirectory(build, LinkOption.NOFOLLOW_LINKS)
                        && deleteUnused(build, unusedSeconds)) {
                    // This fails, as it should, unless the folder is now empty.
                    build.toFile().delete();
                }
            }
        }
    }

    private static boolean deleteUnused(Path build, long unusedSeconds) throws IOException {
        boolean deleted = false;
        for (String kind : List.of(Debuginfod.DEBUG_FILE, Debuginfod.EXECUTABLE)) {
            Path file = build.resolve(kind);
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    && secondsSince(Files.readAttributes(file, BasicFileAttributes.class)
                                    .lastAccessTime())
                            >= unusedSeconds) {
                deleted |= Files.deleteIfExists(file);
            }
        }
        return deleted;
    }

    private long setting(String name, long fallback) {
        try {
            return Long.parseLong(Files.readString(folder.resolve(name)).strip());
        } catch (IOException | NumberFormatException e) {
            return fallback;
        }
    }

    private static FileTime now() {
        return FileTime.fromMillis(System.currentTimeMillis());
    }

    private static long secondsSince(FileTime time) {
        return (System.currentTimeMillis() - time.toMillis()) / 1000;
    }
}

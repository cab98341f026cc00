package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.util.OutputFile;
import dev.objlens.common.util.RealPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client of debuginfod servers, which shares its cache and its variables with elfutils. Threads may share one. */
public final class Debuginfod {
    /** The variable that lists the servers. */
    public static final String URLS = "DEBUGINFOD_URLS";

    private static final long DEFAULT_MISS_SECONDS = 600;
    private static final long REST_NANOS = 600_000_000_000L;

    private enum Answer {
        STORED,
        ABSENT,
        FAILED
    }

    private final List<String> servers;
    private final Map<String, String> environment;
    /** When each server last could not be reached, so that a run over many modules waits for it only once. */
    private final Map<String, Long> unreachable = new ConcurrentHashMap<>();

    private final Map<BuildId, Object> locks = new ConcurrentHashMap<>();

    private Debuginfod(List<String> servers, Map<String, String> environment) {
        this.servers = servers;
        this.environment = Map.copyOf(environment);
    }

    /** Returns a client for the servers in {@code DEBUGINFOD_URLS}, or null if there are none. */
    public static @Nullable Debuginfod fromEnvironment(Map<String, String> environment) {
        List<String> servers = new ArrayList<>();
        StringTokenizer words = new StringTokenizer(environment.getOrDefault(URLS, ""));
        while (words.hasMoreTokens()) {
            String word = words.nextToken();
            // Words such as "ima:enforcing" are policies, not servers.
            if (!word.startsWith("ima:")) {
                String server = word.contains("://") ? word : "http://" + word;
                server = server.endsWith("/") ? server.substring(0, server.length() - 1) : server;
                if (!servers.contains(server)) {
                    servers.add(server);
                }
            }
        }
        return servers.isEmpty() ? null : new Debuginfod(servers, environment);
    }

    /** Returns the folder that holds {@code ID/debuginfo} for each download. */
    public Path cache() {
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

    /** Returns the wanted file from the cache, downloading it first if need be. */
    @Nullable
    Path fetch(BuildId id, Wanted wanted, Listener listener) {
        locks.putIfAbsent(id, new Object());
        synchronized (locks.getOrDefault(id, this)) {
            Path entry = cache().resolve(id.hex()).resolve("debuginfo");
            try {
                if (Files.isRegularFile(entry) && Files.size(entry) > 0) {
                    String fault = faultOf(entry, wanted);
                    if (fault == null) {
                        return entry;
                    }
                    listener.tried(entry.toString(), "rejected: " + fault);
                } else if (isRecentMiss(entry)) {
                    listener.tried(entry.toString(), "the servers did not have it a short while ago");
                    return null;
                }
                return askServers(id, entry, wanted, listener) ? entry : null;
            } catch (IOException e) {
                listener.warning("debuginfod cache: " + new InputException(entry, e).getMessage());
            } catch (InputException e) {
                listener.warning("debuginfod: " + e.getMessage());
            }
            return null;
        }
    }

    /** An empty file stands for a miss, for as many seconds as the cache's {@code cache_miss_s} says. */
    private boolean isRecentMiss(Path entry) throws IOException {
        if (!Files.isRegularFile(entry)) {
            return false;
        }
        long seconds;
        try {
            seconds = Long.parseLong(
                    Files.readString(cache().resolve("cache_miss_s")).strip());
        } catch (IOException | NumberFormatException e) {
            seconds = DEFAULT_MISS_SECONDS;
        }
        long age = System.currentTimeMillis() - Files.getLastModifiedTime(entry).toMillis();
        return age / 1000 < seconds;
    }

    private boolean askServers(BuildId id, Path entry, Wanted wanted, Listener listener) throws IOException {
        Files.createDirectories(entry.resolveSibling(""));
        boolean absentEverywhere = true;
        for (String server : servers) {
            Answer answer = ask(server, id, entry, wanted, listener);
            if (answer == Answer.STORED) {
                return true;
            }
            absentEverywhere &= answer == Answer.ABSENT;
        }
        // A failure says nothing about the file, and another process may have stored it meanwhile.
        if (absentEverywhere && (!Files.exists(entry) || Files.size(entry) == 0)) {
            OutputFile.write(entry, (_, _) -> {});
        }
        return false;
    }

    private Answer ask(String server, BuildId id, Path entry, Wanted wanted, Listener listener) {
        String url = server + "/buildid/" + id.hex() + "/debuginfo";
        String shown = Download.withoutPassword(url);
        Long failedAt = unreachable.get(server);
        if (failedAt != null && System.nanoTime() - failedAt < REST_NANOS) {
            listener.tried(shown, "skipped: the server could not be reached a short while ago");
            return Answer.FAILED;
        }
        try (Download download = new Download(url, environment)) {
            if (!download.start()) {
                listener.tried(shown, "the server does not have it");
                return Answer.ABSENT;
            }
            OutputFile.write(entry, (channel, temporary) -> {
                download.copyTo(channel, listener);
                String fault = faultOf(temporary, wanted);
                if (fault != null) {
                    throw new Download.Failure("the file it sent was rejected: " + fault, false);
                }
            });
            listener.tried(shown, "downloaded");
            return Answer.STORED;
        } catch (Download.Failure e) {
            if (e.isUnreachable()) {
                unreachable.put(server, System.nanoTime());
            }
            listener.tried(shown, "failed: " + e.getMessage());
            listener.warning("debuginfod: " + shown + ": " + e.getMessage());
            return Answer.FAILED;
        }
    }

    private static @Nullable String faultOf(Path file, Wanted wanted) {
        try (Lifetime lifetime = new Lifetime()) {
            return wanted.mismatch(Candidates.open(file, wanted.id(), lifetime));
        } catch (InputException e) {
            return e.messageWithout(file);
        }
    }
}

package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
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

    static final String DEBUG_FILE = "debuginfo";
    static final String EXECUTABLE = "executable";

    private final List<String> servers;
    /** Servers from which the user accepts only files with a valid IMA signature, which this client cannot check. */
    private final List<String> signedOnly;

    private final Downloader downloader;
    private final DebuginfodCache cache;
    private final Map<Path, Object> locks = new ConcurrentHashMap<>();

    private Debuginfod(List<String> servers, List<String> signedOnly, Map<String, String> environment) {
        this.servers = servers;
        this.signedOnly = signedOnly;
        this.downloader = new Downloader("debuginfod", environment);
        this.cache = new DebuginfodCache(environment);
    }

    /** Returns a client for the servers in {@code DEBUGINFOD_URLS}, or null if there are none. */
    public static @Nullable Debuginfod fromEnvironment(Map<String, String> environment) {
        List<String> servers = new ArrayList<>();
        List<String> signedOnly = new ArrayList<>();
        List<String> current = servers;
        StringTokenizer words = new StringTokenizer(environment.getOrDefault(URLS, ""));
        while (words.hasMoreTokens()) {
            String word = words.nextToken();
            // A policy holds for the servers after it. One that we do not know is taken for the strict one.
            if (word.startsWith("ima:")) {
                current = word.equals("ima:ignore") ? servers : signedOnly;
                continue;
            }
            String server = word.contains("://") ? word : "http://" + word;
            server = server.endsWith("/") ? server.substring(0, server.length() - 1) : server;
            if (!current.contains(server)) {
                current.add(server);
            }
        }
        return servers.isEmpty() && signedOnly.isEmpty() ? null : new Debuginfod(servers, signedOnly, environment);
    }

    /** Returns the folder that holds {@code ID/debuginfo} and {@code ID/executable} for the downloads. */
    public Path cache() {
        return cache.folder;
    }

    /** Returns the wanted file from the cache, downloading it first if need be. */
    @Nullable
    Path fetch(BuildId id, Wanted wanted, Listener listener) {
        String kind = wanted instanceof Wanted.Executable ? EXECUTABLE : DEBUG_FILE;
        Path entry = cache.entry(id, kind);
        synchronized (locks.computeIfAbsent(entry, _ -> new Object())) {
            try {
                boolean isThere = isCached(entry, wanted, listener)
                        || download("buildid/" + id.hex() + "/" + kind, entry, wanted, listener);
                if (isThere) {
                    DebuginfodCache.markUsed(entry);
                }
                return isThere ? entry : null;
            } catch (IOException e) {
                listener.warning("debuginfod cache: " + new InputException(entry, e).getMessage());
            } catch (InputException e) {
                listener.warning("debuginfod: " + e.getMessage());
            }
            return null;
        }
    }

    private static boolean isCached(Path entry, Wanted wanted, Listener listener) throws IOException {
        if (!Files.isRegularFile(entry) || Files.size(entry) == 0) {
            return false;
        }
        String fault;
        try {
            fault = faultOf(entry, wanted);
        } catch (InputException e) {
            fault = e.messageWithout(entry);
        }
        if (fault != null) {
            listener.tried(entry.toString(), "rejected: " + fault);
        }
        return fault == null;
    }

    private boolean download(String resource, Path entry, Wanted wanted, Listener listener) throws IOException {
        if (cache.isRecentMiss(entry)) {
            listener.tried(entry.toString(), "the servers did not have it a short while ago");
            return false;
        }
        cache.cleanIfDue();
        Downloader.Outcome outcome =
                downloader.fetch(servers, resource, entry, file -> faultOf(file, wanted), listener);
        if (outcome == Downloader.Outcome.STORED) {
            return true;
        }
        for (String server : signedOnly) {
            listener.warning(
                    "debuginfod: " + Download.withoutPassword(server) + " is not asked: ima:enforcing demands a"
                            + " signature check that objlens lacks; fetch with debuginfod-find, whose cache is used");
        }
        // A failure says nothing about the file, and a miss would keep elfutils from asking the other servers.
        if (outcome == Downloader.Outcome.ABSENT && signedOnly.isEmpty()) {
            cache.recordMiss(entry);
        }
        return false;
    }

    private static @Nullable String faultOf(Path file, Wanted wanted) {
        try (Lifetime lifetime = new Lifetime()) {
            ObjectFile opened = Candidates.open(file, wanted.id(), lifetime);
            String mismatch = wanted.mismatch(opened);
            if (mismatch != null || wanted.isSatisfiedBy(opened)) {
                return mismatch;
            }
            // Once in the cache, a useless file with the right id would keep every server from being asked.
            if (wanted instanceof Wanted.Executable) {
                return "holds no code";
            }
            return opened.hasSymbolTable() ? null : "has no debug data";
        }
    }
}

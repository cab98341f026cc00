package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.debugfile.Download.Fault;
import dev.objlens.common.output.CacheFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a file into a cache from the first of several servers that has it. It serves debuginfod and symbol servers,
 * and follows the proxy variables and the {@code DEBUGINFOD_} variables for limits and retries. Threads may share one.
 */
final class Downloader {
    /** How a fetch ended. */
    enum Outcome {
        /** The file passed its check and is in the cache. */
        STORED,
        /** Every server answered that it has no such file. */
        ABSENT,
        /** No server gave the file, and at least one failed, of which the listener has heard. */
        FAILED
    }

    /** Judges a download before it enters the cache. */
    interface Check {
        /**
         * Returns why the file is not the wanted one, or null if it is.
         *
         * @throws InputException if it cannot be read
         */
        @Nullable
        String faultOf(Path file);
    }

    /** After this many files in a row for which a server could not be reached, it is left alone for a while. */
    private static final int FAILURES_BEFORE_REST = 3;

    private static final long REST_NANOS = 60_000_000_000L;

    private record Outage(int files, long lastNanos) {}

    /** One server's part in a fetch, up to the first byte of the file. */
    private static final class Attempt implements Runnable {
        final String server;
        final Download download;
        private final BlockingQueue<Attempt> replies;
        boolean hasFile;

        @Nullable
        RuntimeException failure;

        Attempt(String server, Download download, BlockingQueue<Attempt> replies) {
            this.server = server;
            this.download = download;
            this.replies = replies;
        }

        @Override
        public void run() {
            try {
                hasFile = download.start();
            } catch (RuntimeException e) {
                failure = e;
            } finally {
                replies.add(this);
            }
        }
    }

    private final String service;
    private final Map<String, String> environment;
    private final Map<String, Outage> outages = new ConcurrentHashMap<>();

    Downloader(String service, Map<String, String> environment) {
        this.service = service;
        this.environment = Map.copyOf(environment);
    }

    /**
     * Returns a downloader for servers that are not debuginfod's, and so must not get the headers meant for those.
     *
     * @param service what warnings call the servers, such as "symbol server"
     */
    static Downloader of(String service, Map<String, String> environment) {
        Map<String, String> shared = new HashMap<>(environment);
        shared.remove(Download.HEADERS_FILE);
        return new Downloader(service, shared);
    }

    /**
     * Asks all servers at once, so that a silent one does not hold up the others, and takes the file from the first
     * that offers it. If that transfer fails or the check rejects the file, the next offer is taken.
     *
     * @param servers {@code http}, {@code https} or {@code file} URLs without a slash at the end
     * @param resource what follows a server's URL and a slash, already percent-encoded
     * @param entry where to store the file, which only the user can then read
     * @throws InputException if the cache cannot be written or a variable is invalid
     */
    Outcome fetch(List<String> servers, String resource, Path entry, Check check, Listener listener) {
        BlockingQueue<Attempt> replies = new LinkedBlockingQueue<>();
        List<Attempt> attempts = new ArrayList<>();
        boolean absentEverywhere = true;
        try {
            for (String server : servers) {
                Download download = new Download(server + "/" + resource, environment);
                if (isResting(server)) {
                    listener.tried(download.shownUrl(), "skipped: the server could not be reached a short while ago");
                    absentEverywhere = false;
                } else {
                    attempts.add(new Attempt(server, download, replies));
                    Thread.ofPlatform().daemon().name("objlens-download").start(attempts.getLast());
                }
            }
            for (int i = 0; i < attempts.size(); i++) {
                Outcome outcome = finish(replies.take(), entry, check, listener);
                if (outcome == Outcome.STORED) {
                    return outcome;
                }
                absentEverywhere &= outcome == Outcome.ABSENT;
            }
            return absentEverywhere ? Outcome.ABSENT : Outcome.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Outcome.FAILED;
        } finally {
            for (Attempt attempt : attempts) {
                attempt.download.cancel();
            }
        }
    }

    private Outcome finish(Attempt attempt, Path entry, Check check, Listener listener) {
        Download download = attempt.download;
        try {
            if (attempt.failure != null) {
                throw attempt.failure;
            }
            outages.remove(attempt.server);
            boolean stored = attempt.hasFile && store(download, entry, check, listener);
            listener.tried(download.shownUrl(), stored ? "downloaded" : "the server does not have it");
            return stored ? Outcome.STORED : Outcome.ABSENT;
        } catch (Download.Failure e) {
            if (e.fault == Fault.TRANSPORT) {
                Outage before = outages.get(attempt.server);
                outages.put(attempt.server, new Outage(before == null ? 1 : before.files() + 1, System.nanoTime()));
            }
            listener.tried(download.shownUrl(), "failed: " + e.getMessage());
            String message = service + ": " + download.shownUrl() + ": " + e.getMessage();
            if (e.fault == Fault.WRONG_FILE) {
                listener.wrongDownload(message);
            } else {
                listener.warning(message);
            }
            return Outcome.FAILED;
        }
    }

    /** Starts again if the transfer breaks. Returns false if the server then no longer has the file. */
    private static boolean store(Download download, Path entry, Check check, Listener listener) {
        do {
            try {
                CacheFiles.write(entry, (channel, temporary) -> {
                    download.copyTo(channel, listener);
                    requireWanted(temporary, check, download);
                });
                return true;
            } catch (Download.Failure e) {
                if (e.fault != Fault.TRANSPORT || !download.takeRetry()) {
                    throw e;
                }
            }
        } while (download.start());
        return false;
    }

    private static void requireWanted(Path file, Check check, Download download) {
        String reason;
        boolean isLasting = download.isWholeFile();
        try {
            reason = check.faultOf(file);
        } catch (InputException e) {
            reason = e.messageWithout(file);
            // A full disk or too little memory says nothing about the file.
            isLasting &= e.kind() == InputException.Kind.INVALID || e.kind() == InputException.Kind.UNKNOWN_FORMAT;
        }
        if (reason != null) {
            throw new Download.Failure(
                    isLasting ? Fault.WRONG_FILE : Fault.OTHER, "the file it sent was rejected: " + reason);
        }
    }

    private boolean isResting(String server) {
        Outage outage = outages.get(server);
        return outage != null
                && outage.files() >= FAILURES_BEFORE_REST
                && System.nanoTime() - outage.lastNanos() < REST_NANOS;
    }
}

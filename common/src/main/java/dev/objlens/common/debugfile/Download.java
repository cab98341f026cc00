package dev.objlens.common.debugfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.input.UnpackedStream;
import dev.objlens.common.text.TextInput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The request for one file to one server, within the limits that the {@code DEBUGINFOD_} variables set. */
final class Download {
    private static final int DEFAULT_TIMEOUT_SECONDS = 90;
    private static final int DEFAULT_RETRIES = 2;
    /** A transfer that brings less than this in one time-out has stalled. */
    private static final int LEAST_PROGRESS = 100 << 10;

    private static final int REDIRECT_LIMIT = 8;

    static final String HEADERS_FILE = "DEBUGINFOD_HEADERS_FILE";

    /** What went wrong, which decides whether to try again. */
    enum Fault {
        /** The connection failed, broke or timed out. */
        TRANSPORT,
        /** The server answered with a status of 500 or above, or not in HTTP. */
        SERVER_ERROR,
        /** The server's whole file arrived, and is not the wanted one. */
        WRONG_FILE,
        /** Anything else that another try at once would not change, such as a denial or a limit. */
        OTHER
    }

    /** A fault of the server or of the way to it, as opposed to one of the cache. */
    static final class Failure extends RuntimeException {
        final Fault fault;

        Failure(Fault fault, String message) {
            super(message);
            this.fault = fault;
        }
    }

    private final String url;
    private final Map<String, String> environment;
    private final long timeoutMillis;
    private final long totalMillis;
    private final long sizeLimit;
    private final long startedAt = now();
    private volatile boolean cancelled;
    private volatile @Nullable URLConnection connection;
    private volatile InputStream body = InputStream.nullInputStream();
    private long size;
    private long retries;
    private boolean isWholeFile;

    Download(String url, Map<String, String> environment) {
        this.url = url;
        this.environment = environment;
        this.timeoutMillis = limit("DEBUGINFOD_TIMEOUT", DEFAULT_TIMEOUT_SECONDS, 1000);
        this.totalMillis = limit("DEBUGINFOD_MAXTIME", 0, 1000);
        this.retries = number("DEBUGINFOD_RETRY_LIMIT", DEFAULT_RETRIES);
        this.sizeLimit = limit("DEBUGINFOD_MAXSIZE", 0, 1);
    }

    static String withoutPassword(String url) {
        return url.replaceFirst("://[^/]*@", "://");
    }

    /** Returns the URL as messages show it. */
    String shownUrl() {
        return withoutPassword(url);
    }

    /** Sends the request, again after a transport error or a server's error. Returns false if there is no such file. */
    boolean start() {
        while (true) {
            try {
                return request();
            } catch (Failure e) {
                if ((e.fault != Fault.TRANSPORT && e.fault != Fault.SERVER_ERROR) || !takeRetry()) {
                    throw e;
                }
            } finally {
                if (cancelled) {
                    disconnect();
                }
            }
        }
    }

    /** Tells whether another try is allowed, and counts it. */
    boolean takeRetry() {
        return !cancelled && now() - startedAt < totalMillis && retries-- > 0;
    }

    private boolean request() {
        try {
            URI first = URI.create(url);
            URI place = first;
            for (int redirects = 0; redirects <= REDIRECT_LIMIT; redirects++) {
                URLConnection opened = connect(place, first);
                int status = opened instanceof HttpURLConnection http ? http.getResponseCode() : 200;
                String location = opened.getHeaderField("Location");
                if (status == 200) {
                    openBody(opened);
                    return true;
                } else if (status == 404) {
                    return false;
                } else if (status / 100 != 3 || location == null) {
                    throw new Failure(
                            status / 100 == 5 || status < 0 ? Fault.SERVER_ERROR : Fault.OTHER,
                            "HTTP status " + status);
                }
                place = redirected(place, location);
            }
            throw new Failure(Fault.OTHER, "more than " + REDIRECT_LIMIT + " redirects");
        } catch (FileNotFoundException e) {
            return false;
        } catch (IOException e) {
            throw failure(e);
        } catch (IllegalArgumentException e) {
            throw new Failure(Fault.OTHER, "not a valid URL or header");
        }
    }

    private void openBody(URLConnection opened) throws IOException {
        String encoding = Objects.requireNonNullElse(opened.getContentEncoding(), "identity");
        body = opened.getInputStream();
        size = opened.getContentLengthLong();
        checkSize(size);
        // A body that ends only where the connection does could be cut short unnoticed.
        boolean hasKnownEnd = size >= 0 || "chunked".equalsIgnoreCase(opened.getHeaderField("Transfer-Encoding"));
        boolean isPage = String.valueOf(opened.getContentType()).startsWith("text/html");
        isWholeFile = hasKnownEnd && !isPage;
        // A server that sends its headers and then falls silent must not be chosen over the others.
        byte[] first = body.readNBytes(1);
        body = UnpackedStream.withPrefix(first, first.length, body);
        if (!encoding.equalsIgnoreCase("identity")) {
            body = encoding.equalsIgnoreCase("deflate")
                    ? new InflaterInputStream(body)
                    : UnpackedStream.ifCompressed(body);
            // The stated length is that of the compressed data, whose own format shows if it is cut short.
            size = -1;
        }
    }

    /** Copies the body. Only a failure to write is an {@code IOException}. */
    void copyTo(FileChannel channel, Listener listener) throws IOException {
        OutputStream out = Channels.newOutputStream(channel);
        String shown = shownUrl();
        byte[] buffer = new byte[64 << 10];
        long received = 0;
        long receivedAtMark = 0;
        long markedAt = now();
        try {
            for (int length; (length = read(buffer)) >= 0; ) {
                received += length;
                checkSize(received);
                out.write(buffer, 0, length);
                listener.downloading(shown, received, size);
                if (received - receivedAtMark >= LEAST_PROGRESS) {
                    receivedAtMark = received;
                    markedAt = now();
                } else if (now() - markedAt > timeoutMillis) {
                    throw new Failure(Fault.TRANSPORT, "timed out");
                }
                if (now() - startedAt > totalMillis) {
                    throw new Failure(Fault.OTHER, "took longer than DEBUGINFOD_MAXTIME");
                }
            }
        } finally {
            listener.downloadEnded(shown);
        }
        if (received < size) {
            throw new Failure(Fault.TRANSPORT, "the transfer ended after " + received + " of " + size + " bytes");
        }
    }

    /** Tells whether what {@link #copyTo} copied is surely all of the server's file, and not a proxy's or login page. */
    boolean isWholeFile() {
        return isWholeFile;
    }

    /** Ends the request, from any thread. */
    void cancel() {
        cancelled = true;
        // Closing the body waits for a read that is under way.
        Thread.ofPlatform().daemon().name("objlens-download-end").start(this::disconnect);
    }

    private void disconnect() {
        if (connection instanceof HttpURLConnection http) {
            http.disconnect();
        }
        try {
            body.close();
        } catch (IOException e) {
            // All that was wanted has been read.
        }
    }

    private URLConnection connect(URI place, URI first) throws IOException {
        disconnect();
        URLConnection opened = place.toURL().openConnection(Proxies.of(place, environment));
        connection = opened;
        int wait = (int) Math.min(Math.min(timeoutMillis, totalMillis), Integer.MAX_VALUE);
        opened.setConnectTimeout(wait);
        opened.setReadTimeout(wait);
        if (opened instanceof HttpURLConnection http) {
            // The JDK would not follow one from http to https.
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("User-Agent", "objlens");
            http.setRequestProperty("Accept", "*/*");
            http.setRequestProperty("Accept-Encoding", "gzip, deflate, zstd");
            if (place.getScheme().equals(first.getScheme())
                    && place.getPort() == first.getPort()
                    && Objects.equals(place.getHost(), first.getHost())) {
                addPrivateHeaders(http, first.getUserInfo());
            }
        }
        return opened;
    }

    /** These may hold secrets, so they go only to the server that the user named. */
    private void addPrivateHeaders(HttpURLConnection http, @Nullable String user) {
        if (user != null) {
            http.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
        }
        String file = environment.getOrDefault(HEADERS_FILE, "");
        for (String line : (file.isEmpty() ? "" : TextInput.read(Path.of(file))).split("\n", -1)) {
            String[] header = line.split(":", 2);
            if (header.length == 2) {
                http.setRequestProperty(header[0].strip(), header[1].strip());
            }
        }
    }

    private static URI redirected(URI from, String location) {
        URI to = from.resolve(location);
        if (!"https".equals(to.getScheme()) && !("http".equals(to.getScheme()) && "http".equals(from.getScheme()))) {
            throw new Failure(Fault.OTHER, "refused a redirect from " + from.getScheme() + " to " + to.getScheme());
        }
        return to;
    }

    private int read(byte[] buffer) {
        try {
            return body.read(buffer);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void checkSize(long bytes) {
        if (bytes > sizeLimit) {
            throw new Failure(Fault.OTHER, "the file is larger than DEBUGINFOD_MAXSIZE");
        }
    }

    private static Failure failure(IOException cause) {
        return new Failure(
                Fault.TRANSPORT,
                switch (cause) {
                    case SocketTimeoutException _ -> "timed out";
                    case UnknownHostException _ -> "unknown host";
                    default -> Objects.requireNonNullElse(cause.getMessage(), "the connection failed");
                });
    }

    /** Zero or less means no limit. */
    private long limit(String variable, long fallback, int unit) {
        long value = number(variable, fallback);
        return value <= 0 || value > Long.MAX_VALUE / unit ? Long.MAX_VALUE : value * unit;
    }

    private long number(String variable, long fallback) {
        String text = environment.getOrDefault(variable, "").strip();
        try {
            return text.isEmpty() ? fallback : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new InputException(variable, "'" + text + "' is not a whole number");
        }
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }
}

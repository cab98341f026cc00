package dev.objlens.common.debugfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One request to a debuginfod server, within the limits that the {@code DEBUGINFOD_} variables set. */
final class Download implements AutoCloseable {
    private static final int DEFAULT_TIMEOUT_SECONDS = 90;
    private static final int DEFAULT_RETRIES = 2;
    /** A transfer that brings less than this in one time-out has stalled. */
    private static final int LEAST_PROGRESS = 100 << 10;

    private static final int REDIRECT_LIMIT = 8;

    /** The server's fault, as opposed to the cache's. */
    static final class Failure extends RuntimeException {
        private final boolean unreachable;

        Failure(String message, boolean unreachable) {
            super(message);
            this.unreachable = unreachable;
        }

        boolean isUnreachable() {
            return unreachable;
        }
    }

    private final String url;
    private final Map<String, String> environment;
    private final long timeoutMillis;
    private final long totalMillis;
    private final long sizeLimit;
    private final long startedAt = now();
    private @Nullable URLConnection connection;
    private InputStream body = InputStream.nullInputStream();
    private long size;

    Download(String url, Map<String, String> environment) {
        this.url = url;
        this.environment = environment;
        this.timeoutMillis = limit("DEBUGINFOD_TIMEOUT", DEFAULT_TIMEOUT_SECONDS, 1000);
        this.totalMillis = limit("DEBUGINFOD_MAXTIME", 0, 1000);
        this.sizeLimit = limit("DEBUGINFOD_MAXSIZE", 0, 1);
    }

    static String withoutPassword(String url) {
        return url.replaceFirst("://[^/]*@", "://");
    }

    /** Sends the request, and returns false if the server does not have the file. */
    boolean start() {
        try {
            URI first = URI.create(url);
            URI place = first;
            long retries = number("DEBUGINFOD_RETRY_LIMIT", DEFAULT_RETRIES);
            for (int redirects = 0; redirects <= REDIRECT_LIMIT; ) {
                URLConnection opened = connect(place, first);
                int status = opened instanceof HttpURLConnection http ? http.getResponseCode() : 200;
                String location = opened.getHeaderField("Location");
                if (status == 200) {
                    body = opened.getInputStream();
                    size = opened.getContentLengthLong();
                    checkSize(size);
                    return true;
                } else if (status == 404) {
                    return false;
                } else if (status / 100 == 3 && location != null) {
                    place = redirected(place, location);
                    redirects++;
                } else if (status / 100 != 5 || retries-- <= 0) {
                    throw new Failure("HTTP status " + status, false);
                }
            }
            throw new Failure("more than " + REDIRECT_LIMIT + " redirects", false);
        } catch (FileNotFoundException e) {
            return false;
        } catch (IOException e) {
            throw failure(e);
        } catch (IllegalArgumentException e) {
            throw new Failure("not a valid URL or header", true);
        }
    }

    /** Copies the body. Only a failure to write is an {@code IOException}. */
    void copyTo(FileChannel channel, Listener listener) throws IOException {
        OutputStream out = Channels.newOutputStream(channel);
        String shown = withoutPassword(url);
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
                    throw new Failure("timed out", true);
                }
                if (now() - startedAt > totalMillis) {
                    throw new Failure("took longer than DEBUGINFOD_MAXTIME", false);
                }
            }
        } finally {
            listener.downloadEnded(shown);
        }
        if (received < size) {
            throw new Failure("the transfer ended after " + received + " of " + size + " bytes", false);
        }
    }

    @Override
    public void close() {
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
        close();
        URLConnection opened = place.toURL().openConnection(proxyFor(place));
        connection = opened;
        int wait = (int) Math.min(Math.min(timeoutMillis, totalMillis), Integer.MAX_VALUE);
        opened.setConnectTimeout(wait);
        opened.setReadTimeout(wait);
        if (opened instanceof HttpURLConnection http) {
            // The JDK would not follow one from http to https.
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("User-Agent", "objlens");
            http.setRequestProperty("Accept", "*/*");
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
        String file = environment.getOrDefault("DEBUGINFOD_HEADERS_FILE", "");
        try {
            for (String line : (file.isEmpty() ? "" : Files.readString(Path.of(file))).split("\n", -1)) {
                String[] header = line.split(":", 2);
                if (header.length == 2) {
                    http.setRequestProperty(header[0].strip(), header[1].strip());
                }
            }
        } catch (IOException e) {
            throw new InputException(file, e);
        }
    }

    private static URI redirected(URI from, String location) {
        URI to = from.resolve(location);
        if (!"https".equals(to.getScheme()) && !("http".equals(to.getScheme()) && "http".equals(from.getScheme()))) {
            throw new Failure("refused a redirect from " + from.getScheme() + " to " + to.getScheme(), false);
        }
        return to;
    }

    /** Follows the variables that curl, and so elfutils, reads. */
    private Proxy proxyFor(URI place) {
        String proxy = proxyVariable(place.getScheme() + "_proxy");
        String host = place.getHost();
        if (proxy.isEmpty() || host == null) {
            return Proxy.NO_PROXY;
        }
        for (String exempt : proxyVariable("no_proxy").split("[, ]+", -1)) {
            if (exempt.equals("*") || ("." + host).endsWith(exempt.startsWith(".") ? exempt : "." + exempt)) {
                return Proxy.NO_PROXY;
            }
        }
        URI address = URI.create(proxy.contains("://") ? proxy : "http://" + proxy);
        int port = address.getPort() < 0 ? 1080 : address.getPort();
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(address.getHost(), port));
    }

    private String proxyVariable(String name) {
        return environment.getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""));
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
            throw new Failure("the file is larger than DEBUGINFOD_MAXSIZE", false);
        }
    }

    private static Failure failure(IOException cause) {
        return new Failure(
                switch (cause) {
                    case SocketTimeoutException _ -> "timed out";
                    case UnknownHostException _ -> "unknown host";
                    default -> Objects.requireNonNullElse(cause.getMessage(), "the connection failed");
                },
                true);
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

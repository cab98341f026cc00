package dev.objlens.common.debugfile;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.objlens.common.object.BuildId;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client against elfutils' server, and against a local one that misbehaves as the start of the path says. */
class DebuginfodTest extends SearchFixture {
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> paths = new CopyOnWriteArrayList<>();
    private final List<String> tokens = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private HttpServer mirror;
    private Path cache;

    @BeforeEach
    void start() throws IOException {
        cache = folder.resolve("cache");
        environment.put("DEBUGINFOD_CACHE_PATH", cache.toString());
        server = startServer();
        mirror = startServer();
    }

    @AfterEach
    void stop() {
        server.stop(0);
        mirror.stop(0);
    }

    /** Its server cannot be bound to loopback, so its client stands for it. */
    @Test
    void asksAsElfutilsDoesAndSharesItsCache() throws Exception {
        String find = Peers.tool("debuginfod-find");
        Path file = debugFile(using("good"), place("prog", "prog"));
        assertThat(file).hasSameBinaryContentAs(fixture("prog.debug"));
        ProcessBuilder peer = new ProcessBuilder(find, "debuginfo", ID.hex());
        peer.environment().clear();
        peer.environment().putAll(environment);
        assertThat(Run.process(peer, "").succeeded().strip()).isEqualTo(file.toString());
        assertThat(paths).hasSize(1);

        Files.delete(file);
        Run.process(peer, "").succeeded();
        assertThat(paths).containsExactly(paths.getFirst(), paths.getFirst());
        assertThat(debugFile(using("absent"), folder.resolve("prog"))).isEqualTo(file);
        assertThat(paths).hasSize(2);
    }

    @Test
    void fetchesASupplementaryFile() throws IOException {
        assertThat(supplement(using("common"), place("dwz", "dwz"))).hasSameBinaryContentAs(fixture("dwz.common"));
    }

    @Test
    void isOffUnlessAServerIsNamed() {
        assertThat(Debuginfod.fromEnvironment(Map.of())).isNull();
        assertThat(Debuginfod.fromEnvironment(Map.of("DEBUGINFOD_URLS", " \n"))).isNull();
    }

    @Test
    void choosesTheCacheAsElfutilsDoes() throws IOException {
        environment.clear();
        environment.putAll(Map.of("DEBUGINFOD_URLS", url(server, "good"), "HOME", folder.toString()));
        assertThat(Debuginfod.fromEnvironment(environment).cache())
                .isEqualTo(folder.resolve(".cache/debuginfod_client"));
        environment.put("XDG_CACHE_HOME", cache.toString());
        assertThat(Debuginfod.fromEnvironment(environment).cache()).isEqualTo(cache.resolve("debuginfod_client"));
        Path legacy = Files.createDirectory(folder.resolve(".debuginfod_client_cache"));
        assertThat(Debuginfod.fromEnvironment(environment).cache()).isEqualTo(legacy);
    }

    @Test
    void takesTheFileFromAServerThatHasItAndDownloadsOnce() {
        DebugSearch search = using("absent", "foreign", "good");
        IntStream.range(0, 4)
                .parallel()
                .forEach(_ -> assertThat(pathOf(search.byBuildId(ID, lifetime)))
                        .isEqualTo(cache.resolve(ID + "/debuginfo"))
                        .hasSameBinaryContentAs(fixture("prog.debug")));
        assertThat(requests).containsOnlyOnce("good");
    }

    @Test
    void aLocalFileSparesTheServer() throws IOException {
        Path debug = place("prog.debug", "prog.debug");
        assertThat(debugFile(using("good"), place("prog", "prog"))).isEqualTo(debug);
        assertThat(requests).isEmpty();
    }

    @Test
    void remembersAMissForAWhile() throws IOException {
        assertThat(using("absent").byBuildId(ID, lifetime)).isNull();
        assertThat(using("absent").byBuildId(ID, lifetime)).isNull();
        assertThat(requests).hasSize(1);
        assertThat(warnings).isEmpty();
        Files.writeString(cache.resolve("cache_miss_s"), "0\n");
        assertThat(using("good").byBuildId(ID, lifetime)).isNotNull();
    }

    @Test
    void replacesAWrongFileInTheCache() throws IOException {
        place("other.debug", "cache/" + ID + "/debuginfo");
        assertThat(pathOf(using("good").byBuildId(ID, lifetime))).hasSameBinaryContentAs(fixture("prog.debug"));
    }

    @ParameterizedTest
    @CsvSource({
        "foreign, another build, true",
        "garbage, file format not recognized, true",
        "damaged, truncated or damaged, true",
        "page, file format not recognized, false",
        "cut, '', false",
        "busy, HTTP status 503, false",
        "loop, redirects, false",
        "local, refused a redirect, false"
    })
    void aFailureIsReportedAndLeavesNothing(String behaviour, String message, boolean isLasting) throws IOException {
        assertThat(using(behaviour).byBuildId(ID, lifetime)).isNull();
        assertThat(warnings).singleElement().asString().contains(url(server, behaviour), message);
        assertThat(wrongDownloads).hasSize(isLasting ? 1 : 0);
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> Files.isRegularFile(file) && !file.endsWith("cache_clean_interval_s")))
                    .isEmpty();
        }
    }

    @Test
    void aBodyThatEndsWithItsConnectionMayHaveBeenCutShort() throws Exception {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread answering = Thread.ofPlatform().start(() -> {
                try (Socket client = socket.accept()) {
                    BufferedReader request =
                            new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
                    assertThat(request.lines().takeWhile(line -> !line.isEmpty()))
                            .isNotEmpty();
                    client.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\n".getBytes(US_ASCII));
                    client.getOutputStream().write(Files.readAllBytes(fixture("prog.debug")), 0, 1000);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            environment.put("DEBUGINFOD_URLS", "http://127.0.0.1:" + socket.getLocalPort());
            assertThat(search().withDebuginfod(Debuginfod.fromEnvironment(environment))
                            .byBuildId(ID, lifetime))
                    .isNull();
            answering.join();
        }
        assertThat(warnings).singleElement().asString().contains("truncated or damaged");
        assertThat(wrongDownloads).isEmpty();
    }

    @Test
    void aSilentFirstServerDoesNotHoldUpTheOthers() {
        environment.put("DEBUGINFOD_TIMEOUT", "0");
        assertThat(using("silent", "good").byBuildId(ID, lifetime)).isNotNull();
        assertThat(warnings).isEmpty();
    }

    @Test
    void aServerThatSendsOnlyHeadersDoesNotHoldUpTheOthers() {
        environment.put("DEBUGINFOD_TIMEOUT", "10");
        environment.put("DEBUGINFOD_URLS", url(server, "stalled") + " " + url(mirror, "late"));
        List<String> places = new ArrayList<>();
        DebugSearch search = DebugSearch.standard()
                .withDirectories(List.of())
                .withDebuginfod(Debuginfod.fromEnvironment(environment))
                .withListener(new DebugSearch.Listener() {
                    @Override
                    public void tried(String place, String outcome) {
                        places.add(place);
                    }
                });
        assertThat(search.byBuildId(ID, lifetime)).isNotNull();
        assertThat(places).noneMatch(place -> place.contains("/stalled/"));
    }

    @Test
    void aFileWithTheRightIdButWithoutWhatIsWantedStaysOutOfTheCache() {
        assertThat(using("good").executable(ID, null, lifetime)).isNull();
        assertThat(pathOf(using("program").executable(ID, null, lifetime))).hasSameBinaryContentAs(fixture("prog"));
    }

    @Test
    void aServerIsLeftAloneOnlyAfterFailingForSeveralFiles() {
        environment.putAll(Map.of("DEBUGINFOD_TIMEOUT", "1", "DEBUGINFOD_RETRY_LIMIT", "0"));
        DebugSearch search = using("silent");
        for (String id : List.of("0001", "0002", "0003", "0004")) {
            assertThat(search.byBuildId(new BuildId(id), lifetime)).isNull();
        }
        assertThat(warnings).hasSize(3).allMatch(warning -> warning.endsWith("timed out"));
    }

    @ParameterizedTest
    @CsvSource({"flaky", "packed"})
    void retriesABrokenTransferAndReadsACompressedReply(String behaviour) throws IOException {
        Path file = pathOf(using(behaviour).byBuildId(ID, lifetime));
        assertThat(file).hasSameBinaryContentAs(fixture("prog.debug"));
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getPosixFilePermissions(cache)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void fetchesAnExecutable() {
        assertThat(pathOf(using("program").executable(ID, null, lifetime)))
                .isEqualTo(cache.resolve(ID + "/executable"))
                .hasSameBinaryContentAs(fixture("prog"));
        assertThat(paths).containsExactly("/program/buildid/" + ID + "/executable");
    }

    @Test
    void aServerWhoseFilesMustBeSignedIsNotAsked() {
        environment.put(
                "DEBUGINFOD_URLS", "ima:enforcing " + url(server, "good") + " ima:ignore " + url(server, "absent"));
        assertThat(search().withDebuginfod(Debuginfod.fromEnvironment(environment))
                        .byBuildId(ID, lifetime))
                .isNull();
        assertThat(requests).containsExactly("absent");
        assertThat(warnings).singleElement().asString().contains("ima:enforcing");
        assertThat(cache.resolve(ID + "/debuginfo")).doesNotExist();
    }

    @Test
    void deletesOnlyItsOwnFilesThatWereUnusedForAWeek() throws IOException {
        Path recent = place("prog", "cache/01/debuginfo");
        Path old = place("prog", "cache/02/executable");
        Path foreign = place("prog", "cache/notes/debuginfo");
        FileTime longAgo = FileTime.fromMillis(System.currentTimeMillis() - 8 * 86_400_000L);
        for (Path file : List.of(old, foreign, Files.writeString(cache.resolve("cache_clean_interval_s"), "86400"))) {
            Files.getFileAttributeView(file, BasicFileAttributeView.class).setTimes(longAgo, longAgo, null);
        }
        using("good").byBuildId(ID, lifetime);
        assertThat(List.of(recent, foreign)).allMatch(Files::exists);
        assertThat(old.getParent()).doesNotExist();
    }

    @Test
    void keepsToTheSizeLimit() {
        environment.put("DEBUGINFOD_MAXSIZE", "100");
        assertThat(using("good").byBuildId(ID, lifetime)).isNull();
        assertThat(warnings).singleElement().asString().contains("DEBUGINFOD_MAXSIZE");
    }

    @Test
    void headersDoNotFollowARedirectToAnotherServer() throws IOException {
        Path headers = Files.writeString(folder.resolve("headers"), "X-Token: sample\r\n\r\n");
        environment.put("DEBUGINFOD_HEADERS_FILE", headers.toString());
        assertThat(using("moved").byBuildId(ID, lifetime)).isNotNull();
        assertThat(tokens).containsExactly("sample", "null");
    }

    @Test
    void aPasswordIsNeverShown() {
        environment.put("DEBUGINFOD_URLS", url(server, "busy").replace("//", "//user:sample@"));
        search().withDebuginfod(Debuginfod.fromEnvironment(environment)).byBuildId(ID, lifetime);
        assertThat(warnings).singleElement().asString().doesNotContain("sample");
        assertThat(String.join("\n", tried)).doesNotContain("sample");
    }

    @Test
    void readsAFileUrl() throws IOException {
        environment.put("DEBUGINFOD_URLS", "file://" + folder + "/store");
        DebugSearch search = search().withDebuginfod(Debuginfod.fromEnvironment(environment));
        place("prog.debug", "store/buildid/" + ID + "/debuginfo");
        assertThat(search.byBuildId(ID, lifetime)).isNotNull();
        assertThat(search.byBuildId(new BuildId("0123"), lifetime)).isNull();
        assertThat(warnings).isEmpty();
    }

    private DebugSearch using(String... behaviours) {
        List<String> urls = Stream.of(behaviours).map(name -> url(server, name)).toList();
        environment.put("DEBUGINFOD_URLS", String.join(" ", urls));
        return search().withDebuginfod(Debuginfod.fromEnvironment(environment));
    }

    private static String url(HttpServer server, String behaviour) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + behaviour;
    }

    private HttpServer startServer() throws IOException {
        HttpServer started = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        started.createContext("/", this::answer);
        started.start();
        return started;
    }

    private void answer(HttpExchange exchange) throws IOException {
        String behaviour = exchange.getRequestURI().getPath().split("/", -1)[1];
        requests.add(behaviour);
        paths.add(exchange.getRequestURI().getPath());
        tokens.add(String.valueOf(exchange.getRequestHeaders().getFirst("X-Token")));
        switch (behaviour) {
            case "good" -> send(exchange, "prog.debug", 0);
            case "common" -> send(exchange, "dwz.common", 0);
            case "foreign" -> send(exchange, "other.debug", 0);
            case "garbage" -> send(exchange, "prog.c", 0);
            case "damaged" -> {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(Files.readAllBytes(fixture("prog.debug")), 0, 1000);
            }
            case "page" -> {
                exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
                send(exchange, "prog.c", 0);
            }
            case "cut" -> send(exchange, "prog.debug", 100);
            case "flaky" -> send(exchange, "prog.debug", requests.size() < 3 ? 100 : 0);
            case "program" -> send(exchange, "prog", 0);
            case "packed" -> {
                exchange.getResponseHeaders().set("Content-Encoding", "gzip");
                exchange.sendResponseHeaders(200, 0);
                try (OutputStream out = new GZIPOutputStream(exchange.getResponseBody())) {
                    Files.copy(fixture("prog.debug"), out);
                }
            }
            case "busy" -> exchange.sendResponseHeaders(503, -1);
            case "moved" -> redirect(exchange, url(mirror, "good"));
            case "loop" -> redirect(exchange, "/loop");
            case "local" -> redirect(exchange, fixture("prog.debug").toUri().toString());
            case "stalled" -> {
                exchange.sendResponseHeaders(200, 1 << 20);
                exchange.getResponseBody().flush();
                return;
            }
            case "late" -> {
                LockSupport.parkNanos(300_000_000);
                send(exchange, "prog.debug", 0);
            }
            case "silent" -> {
                return;
            }
            default -> exchange.sendResponseHeaders(404, -1);
        }
        exchange.close();
    }

    private static void send(HttpExchange exchange, String name, int missing) throws IOException {
        byte[] body = Files.readAllBytes(fixture(name));
        exchange.sendResponseHeaders(200, body.length + missing);
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush();
    }

    private static void redirect(HttpExchange exchange, String location) throws IOException {
        exchange.getResponseHeaders().set("Location", location);
        exchange.sendResponseHeaders(302, -1);
    }
}

package dev.objlens.common.debugfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.PdbFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PdbSearchTest extends SearchFixture {
    private static final String PDB = "../pdb/x86_64.pdb";
    private static final String OTHER_PDB = "../pdb/i686.pdb";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private Path image;
    private String key;
    private HttpServer server;

    @BeforeEach
    void placeImage() throws IOException {
        image = place("../pdb/x86_64.exe", "bin/app.exe");
        key = ((CoffFile) ObjectFile.open(image, lifetime))
                .pdbReference()
                .identity()
                .storeKey();
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.stop(0);
        }
    }

    @Test
    void anImageAndItsPdbHaveTheIdentityThatLlvmShows() {
        Path pdb = Fixtures.path("pdb/x86_64.pdb");
        String summary =
                Run.process(Peers.tool("llvm-pdbutil"), "dump", "-summary", pdb).succeeded();
        String guid = summary.replaceAll("(?s).*GUID: \\{(.*?)}.*", "$1").replace("-", "");
        assertThat(summary).contains("Age: 1\n");
        assertThat(key).isEqualTo(guid + "1");
        assertThat(ObjectFile.open(image, lifetime).buildId())
                .isEqualTo(ObjectFile.open(pdb, lifetime).buildId())
                .isEqualTo(new BuildId(guid + "00000001"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bin/x86_64.pdb",
                "bin/X86_64.PDB",
                "bin/App.pdb",
                "debug/X86_64.pdb",
                "debug/x86_64.pdb/KEY/x86_64.pdb",
                "debug/X86_64.PDB/lower/X86_64.pdb",
                "debug/x8/x86_64.pdb/KEY/x86_64.pdb",
                "symbols/x86_64.pdb/KEY/x86_64.pdb",
                "symbols/any/where/renamed.pdb",
                "listed/x86_64.pdb"
            })
    void isFoundInEachPlaceInAnyLetterCase(String where) throws IOException {
        Path pdb = place(PDB, where.replace("KEY", key).replace("lower", key.toLowerCase(Locale.ROOT)));
        Files.createDirectories(folder.resolve("symbols"));
        Files.createFile(Files.createDirectories(folder.resolve("debug")).resolve("index2.txt"));
        DebugSearch search = search().withSymbolFolders(List.of(folder.resolve("symbols")))
                .withSymbolPath(SymbolPath.of(List.of(), Map.of(SymbolPath.VARIABLE, "; " + folder + "/listed")));
        DebugSearch.Found found = search.debugFile(image, ObjectFile.open(image, lifetime), lifetime);
        assertThat(found.path()).isEqualTo(pdb);
        assertThat(((PdbFile) found.file()).imageBase()).isEqualTo(0x140000000L);
        assertThat(warnings).isEmpty();
    }

    @Test
    void isFoundAtTheRecordedPath() throws IOException {
        record("..\\build\\x86_64.pdb");
        Path pdb = place(PDB, "build/x86_64.pdb");
        assertThat(debugFile(search(), image)).isEqualTo(pdb);
    }

    @Test
    void aPdbOfAnotherBuildIsRejectedAndTheSearchGoesOn() throws IOException {
        place(OTHER_PDB, "bin/x86_64.pdb");
        assertThat(debugFile(search(), image)).isNull();
        assertThat(warnings).singleElement().asString().contains("PDB x86_64.pdb not found", "from another build");
        Path right = place(PDB, "debug/x86_64.pdb");
        assertThat(debugFile(search(), image)).isEqualTo(right);
    }

    @Test
    void anotherAgeIsAnotherBuild() throws IOException {
        byte[] bytes = Files.readAllBytes(image);
        bytes[new String(bytes, ISO_8859_1).indexOf("RSDS") + 20]++;
        Files.write(image, bytes);
        place(PDB, "bin/x86_64.pdb");
        assertThat(debugFile(search(), image)).isNull();
    }

    @Test
    void aStoresCabinetIsNamed() throws IOException {
        place(PDB, "debug/x86_64.pdb/" + key + "/x86_64.pd_");
        assertThat(debugFile(search(), image)).isNull();
        assertThat(warnings).singleElement().asString().contains("x86_64.pd_ is a cabinet file");
    }

    @Test
    void aServerIsAskedOnceAndItsFileKeptInTheDownstreamStore() throws IOException {
        SymbolPath path =
                SymbolPath.of(List.of(), Map.of(SymbolPath.VARIABLE, "SRV*" + folder + "/store*" + serve(PDB)));
        assertThat(debugFile(search().withSymbolPath(path).withoutServers(), image))
                .isNull();
        assertThat(requests).isEmpty();
        for (int i = 0; i < 2; i++) {
            assertThat(debugFile(search().withSymbolPath(path), image))
                    .isEqualTo(folder.resolve("store/x86_64.pdb/" + key + "/x86_64.pdb"));
        }
        assertThat(requests).containsExactly("/symbols/x86_64.pdb/" + key + "/x86_64.pdb");
    }

    @Test
    void aMissIsRememberedForTenMinutesAndForThoseServersOnly() throws IOException {
        String url = serve(PDB);
        Map<String, String> environment = Map.of("OBJLENS_CACHE", folder + "/cache");
        DebugSearch lacking = search().withSymbolPath(SymbolPath.of(List.of(url + "absent"), environment));
        assertThat(debugFile(lacking, image)).isNull();
        assertThat(debugFile(search().withSymbolPath(SymbolPath.of(List.of(url + "absent"), environment)), image))
                .isNull();
        assertThat(requests).hasSize(1);
        assertThat(warnings).hasSize(2).allMatch(warning -> warning.endsWith("PDB x86_64.pdb not found"));

        for (File miss : folder.resolve("cache/pdb/.misses").toFile().listFiles()) {
            assertThat(miss.setLastModified(System.currentTimeMillis() - 601_000))
                    .isTrue();
        }
        assertThat(debugFile(lacking, image)).isNull();
        assertThat(requests).hasSize(2);
        assertThat(debugFile(search().withSymbolPath(SymbolPath.of(List.of(url), environment)), image))
                .isNotNull();
    }

    @Test
    void aServersPdbOfAnotherBuildIsNotKept() throws IOException {
        SymbolPath path = SymbolPath.of(List.of(serve(OTHER_PDB)), Map.of("OBJLENS_CACHE", folder + "/cache"));
        assertThat(debugFile(search().withSymbolPath(path), image)).isNull();
        assertThat(warnings).anyMatch(warning -> warning.contains("rejected: is from another build"));
        assertThat(folder.resolve("cache/pdb/x86_64.pdb/" + key + "/x86_64.pdb"))
                .doesNotExist();
    }

    @Test
    void aRecordedNameStaysOneSegmentOfTheUrlAndOfTheCache() throws IOException {
        SymbolPath path = SymbolPath.of(List.of(serve(PDB)), Map.of("OBJLENS_CACHE", folder + "/cache"));
        record("C:\\a b?#%.pdb");
        assertThat(debugFile(search().withSymbolPath(path), image)).startsWith(folder.resolve("cache/pdb/a b?#%.pdb"));
        record("C:\\..");
        assertThat(debugFile(search().withSymbolPath(path), image)).startsWith(folder.resolve("cache/pdb/app.pdb"));
        assertThat(requests.getFirst()).startsWith("/symbols/a%20b%3F%23%25.pdb/");
    }

    /** Overwrites the path in the image, which must be no longer than the one that the linker wrote. */
    private void record(String path) throws IOException {
        byte[] bytes = Files.readAllBytes(image);
        byte[] text = (path + "\0").getBytes(ISO_8859_1);
        System.arraycopy(text, 0, bytes, new String(bytes, ISO_8859_1).indexOf("RSDS") + 24, text.length);
        Files.delete(image);
        Files.write(image, bytes);
    }

    private String serve(String fixture) throws IOException {
        byte[] body = Files.readAllBytes(fixture(fixture));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().getRawPath());
            exchange.sendResponseHeaders(
                    exchange.getRequestURI().getPath().startsWith("/symbols/absent/") ? 404 : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        return "http://" + server.getAddress().getAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + "/symbols/";
    }
}

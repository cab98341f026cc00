package dev.objlens.readobj.cli.buildid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.cli.Console;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuildIdCommandTest {
    private static final String PROG_ID = "aabbccdd00112233445566778899aabbccddeeff";

    @TempDir
    Path folder;

    /** A word that starts with "~" is a fixture. */
    private static Run run(Object... words) {
        List<String> arguments = Stream.of(words)
                .map(word -> word.toString().replaceFirst("^~", Fixtures.path("") + "/"))
                .toList();
        return Run.capture(
                "", (in, out, err) -> new Console(in, out, err, Map.of()).run(new BuildIdCommand(), arguments));
    }

    private Path place(String fixture, String where) throws IOException {
        Files.createDirectories(folder.resolve(where).getParent());
        return Files.copy(Fixtures.path(fixture), folder.resolve(where));
    }

    @Test
    void showsEveryKindOfId() {
        assertThat(run("show", "~debugfile/prog", "~buildid/go-unhashed", "~buildid/bfd-package", "~buildid/lld22-none")
                        .succeeded())
                .contains(
                        "prog: build id " + PROG_ID + "\n",
                        "go-unhashed: Go build id AAAAAAAAAAAAAAAAAAAA/BBBB",
                        "bfd-package: package {\"type\":\"deb\",\"name\":\"sample\"}\n",
                        "lld22-none: no id\n");
    }

    @Test
    void showsUuidsAsDwarfdumpDoes() {
        Path file = Fixtures.path("buildid/universal");
        String peer = Run.process(Peers.tool("llvm-dwarfdump"), "--uuid", file).succeeded();
        assertThat(run("show", file).succeeded())
                .isEqualTo(peer.replaceAll("UUID: (\\S+) (\\S+) (.*)", "$3 $2: UUID $1"));
    }

    @ParameterizedTest
    @CsvSource({
        "buildid/lld22-sha1, 0, 0, ': verified (lld-blake3; covers the whole file)'",
        "debugfile/prog, 1, 1, ': modified ('",
        "buildid/lld22-given, 3, 1, ': cannot be recomputed (mismatch'",
        "buildid/lld22-none, 3, 1, ': no id'"
    })
    void theStatusFollowsTheVerdict(String file, int status, int strictStatus, String line) {
        Run run = run("verify", "~" + file);
        assertThat(run.out()).contains(line).hasLineCount(1);
        assertThat(run.status()).isEqualTo(status);
        assertThat(run("verify", "--strict", "~" + file).status()).isEqualTo(strictStatus);
        assertThat(run("verify", "--allow-unverified", "~" + file).status()).isEqualTo(status == 3 ? 0 : status);
        assertThat(run("verify", "--json", "~" + file).status()).isEqualTo(status);
    }

    @Test
    void aStrippedFilePointsToMatch() {
        assertThat(run("verify", "~debugfile/prog").err()).contains("build-id match");
    }

    @Test
    void anotherLinkerAndAnEmptyFolderDoNotPass() {
        assertThat(run("verify", "--strict", "--linker", "ld.bfd", "--style=SHA1", "~buildid/bfd-sha1")
                        .status())
                .isZero();
        assertThat(run("verify", "--linker", "mold", "~buildid/bfd-sha1").status())
                .isEqualTo(1);
        assertThat(run("verify", "--strict", folder).status()).isEqualTo(1);
        assertThat(run("verify", "--allow-unverified", folder).status()).isEqualTo(3);
    }

    @Test
    void walksFoldersAndReportsSharedIds() throws IOException {
        place("buildid/lld22-fast", "a/one");
        place("buildid/lld22-fast", "a/copy");
        place("buildid/start.s", "a/text");
        place("debugfile/prog", "b/c/prog");
        place("debugfile/prog.debug", "b/c/prog.debug");
        Files.createSymbolicLink(folder.resolve("b/loop"), folder);
        byte[] content = Files.readAllBytes(place("buildid/gold-md5", "b/original"));
        Files.write(folder.resolve("b/cut"), Arrays.copyOf(content, 100));
        content[(int) ElfFile.parse(Bytes.copyOf("", content)).section(".text").offset()]++;
        Files.write(folder.resolve("b/patched"), content);

        Run run = run("verify", folder);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("b/cut: ", "truncated");
        assertThat(run.out())
                .containsOnlyOnce("share the id")
                .endsWith(
                        ":\n  " + folder + "/b/original\n  " + folder + "/b/patched\n"
                                + "summary: 3 verified, 1 modified, 2 cannot be recomputed, 0 no id, 1 unreadable, 1 skipped\n");
        assertThat(run("verify", "--threads=1", folder)).isEqualTo(run);
        assertThat(run("verify", "--threads=9", "--json", folder).out())
                .contains("\"id\":\"" + PROG_ID, "\"verdict\":\"verified\",\"recipe\":\"lld-xxh3\"", "\"unreadable\":1")
                .contains("\"reason\":\"debug-only file\"", "/b/patched\"]}]");
    }

    @ParameterizedTest
    @CsvSource({
        "prog, prog.debug, match",
        "noid, noid.debug, match",
        "dwz, dwz.common, match",
        "sup, sup.common, match",
        "macho-arm64, macho-universal.dwarf, match",
        "macho-universal, macho-universal.dwarf, match",
        "prog, prog.compressed, 'same build, changed file'",
        "prog, other.debug, mismatch",
        "noid, prog.debug, mismatch",
        "dwz, sup.common, mismatch",
        "macho-universal, macho-arm64.dwarf, mismatch",
        "../buildid/ld64-arm64, macho-arm64.dwarf, mismatch",
        "../buildid/lld22-none, prog.debug, cannot tell"
    })
    void matchesPairs(String binary, String debug, String outcome) {
        Run run = run("match", "~debugfile/" + binary, "~debugfile/" + debug);
        assertThat(run.out().lines().findFirst().orElseThrow()).endsWith(": " + outcome);
        assertThat(run.status()).isEqualTo(outcome.equals("match") ? 0 : outcome.equals("cannot tell") ? 3 : 1);
        assertThat(run("match", "--json", "~debugfile/" + binary, "~debugfile/" + debug)
                        .out())
                .contains("\"outcome\":\"" + outcome);
    }

    @Test
    void anUnreadableFileHidesNoOtherMiss() {
        assertThat(run("find", "~buildid/absent", "~buildid/lld22-none").err().lines())
                .hasSize(2)
                .anyMatch(line -> line.contains("lld22-none: no debug file found"));
    }

    @Test
    void findsByBinaryAndByIdAsPeopleTypeIt() throws IOException {
        Path debug = place("debugfile/prog.debug", ".build-id/aa/" + PROG_ID.substring(2) + ".debug");
        for (String query : List.of("~debugfile/prog", PROG_ID, " 0XAABBCCDD-0011-2233-4455-66778899AABBCCDDEEFF\r")) {
            assertThat(run("find", "--debug-file-directory", folder, query).succeeded())
                    .isEqualTo(debug + "\n");
        }
        Run missing = run("find", "--json", "--debug-file-directory", folder, "0123");
        assertThat(missing.status()).isEqualTo(1);
        assertThat(missing.out()).isEqualTo("[{\"query\":\"0123\",\"id\":\"0123\",\"debugFile\":null}]\n");
    }

    @ParameterizedTest
    @CsvSource({
        "verify ~buildid/start.s, 1, file format not recognized",
        "show ~buildid/absent, 1, no such file",
        "find ~buildid/absent, 1, no such file",
        "verfy x, 2, did you mean 'verify'",
        "match x, 2, two files",
        "show --strict x, 2, verify only",
        "verify --threads 0 x, 2, a number from 1",
        "verify --linker lld --style sha256 x, 2, has no style",
        "verify --style uuid x, 2, unknown style"
    })
    void badInputGetsOneLine(String line, int status, String message) {
        Run run = run((Object[]) line.split(" ", -1));
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.err()).contains(message).hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bfd-sha1", "gold-md5", "lld22-sha1", "lld22-fast"})
    void aChangedCodeByteDoesNotPass(String name) throws IOException {
        Path file = place("buildid/" + name, name);
        run("verify", file).succeeded();
        byte[] content = Files.readAllBytes(file);
        content[(int) ElfFile.parse(Bytes.copyOf("", content)).section(".text").offset()]++;
        Run run = run("verify", Files.write(file, content));
        assertThat(run.status()).isEqualTo(3);
        assertThat(run.err()).contains("--linker and --style", "--allow-unverified");
    }

    @Test
    void aFolderNamesWhatOnlyLooksLikeABinary() throws IOException {
        Path release = place("buildid/lld22-fast", "release/libgood.so.1").getParent();
        Files.createSymbolicLink(release.resolve("libgood.so"), Path.of("libgood.so.1"));
        Files.writeString(release.resolve("libc.so"), "/* GNU ld script */\nGROUP ( libc.so.6 )\n");
        Files.writeString(release.resolve("ld.so.conf"), "/usr/lib\n");
        Files.createFile(release.resolve("__init__.py"));
        run("verify", release).succeeded();

        Files.createFile(release.resolve("libempty.so.2.1"));
        Files.writeString(release.resolve("libpage.SO"), "<html>404</html>");
        Files.createSymbolicLink(release.resolve("libgone.so"), Path.of("gone"));
        Files.createSymbolicLink(release.resolve("tool"), place("buildid/bfd-sha1", "elsewhere/tool"));
        Run run = run("verify", release);
        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out().lines().filter(line -> line.contains(": skipped")))
                .map(line -> line.substring(release.toString().length() + 1))
                .containsExactly(
                        "libempty.so.2.1: skipped (it is empty)",
                        "libgone.so: skipped (it is a broken link)",
                        "libpage.SO: skipped (it is in no known binary format)",
                        "tool: skipped (it is a link that leads out of the folder; give it as an argument)");
        assertThat(run("verify", "--allow-unverified", "--json", release).succeeded())
                .contains("\"reason\":\"is empty\"");
    }

    @Test
    void aDebugFileSplitOffAfterStrippingDoesNotMatch() {
        Path debug = folder.resolve("late.debug");
        Path stripped = folder.resolve("stripped");
        Run.process(Peers.tool("objcopy"), "-R", ".gnu_debuglink", Fixtures.path("debugfile/prog"), stripped)
                .succeeded();
        Run.process(Peers.tool("objcopy"), "--only-keep-debug", stripped, debug).succeeded();
        Run run = run("match", stripped, debug);
        assertThat(run.out()).contains(": no debug data\n", "build id: passed");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void aDebugFileWithoutAbbreviationsHasNoDebugData() {
        Path debug = folder.resolve("prog.debug");
        Run.process(Peers.tool("objcopy"), "-R", ".debug_abbrev", Fixtures.path("debugfile/prog.debug"), debug)
                .succeeded();
        assertThat(run("match", "~debugfile/prog", debug).out()).contains(": no debug data\n");
    }

    /** The first two are GCC's .dwo files, the others the packages of GNU dwp and llvm-dwp. Each program has two units. */
    @ParameterizedTest
    @CsvSource({"dwo4, main.dwo calc.dwo", "dwo5, main.dwo calc.dwo", "dwp4, prog.dwp", "dwp5, prog.dwp"})
    void aPairMatchesOnlyWithAllItsSplitUnits(String build, String parts) throws IOException {
        Path program = place("symbolize/cases/" + build + "/prog", "bin/prog");
        Path store = folder.resolve("store");
        for (String part : parts.split(" ", -1)) {
            Run run = run("match", "--debug-file-directory", store, program, program);
            assertThat(run.out())
                    .contains(": cannot tell\n", "split DWARF: unchecked", "of 2 units, such as ", ".dwo;");
            assertThat(run.status()).isEqualTo(3);
            place("symbolize/cases/" + build + "/" + part, "store/" + part);
        }
        assertThat(run("match", "--debug-file-directory", store, program, program)
                        .succeeded())
                .contains("found 2 of 2 units");
    }

    @Test
    void aDwoFileOfAnotherBuildDoesNotCount() throws IOException {
        Path program = place("symbolize/cases/dwo5/prog", "prog");
        place("symbolize/cases/dwo5/main.dwo", "main.dwo");
        Files.move(place("symbolize/cases/dwo-types/path.dwo", "path.dwo"), folder.resolve("calc.dwo"));
        assertThat(run("match", program, program).out()).contains(": cannot tell\n", "1 of 2 units", "calc.dwo");
    }

    @ParameterizedTest
    @CsvSource({
        "dwo-moved/bin/prog, dwo-moved/bin/prog, 0",
        "dwo-types/libpath.so, dwo-types/libpath.so, 0",
        "dwp4/prog, dwp4/prog.dwp, 0",
        "dwp5/prog, dwp5/prog.dwp, 0",
        "dwp4/prog, dwp5/prog.dwp, 1",
        "zdebug/prog, dwp5/prog.dwp, 3"
    })
    void checksSplitUnitsInAnyLayoutOrInAGivenPackage(String binary, String debug, int status) {
        Run run = run("match", "~symbolize/cases/" + binary, "~symbolize/cases/" + debug);
        assertThat(run.out()).contains("split DWARF");
        assertThat(run.status()).isEqualTo(status);
    }

    @Test
    void aMissingSupplementLeavesThePairUnchecked() throws IOException {
        Path alone = place("debugfile/dwz", "dwz");
        Run run = run("match", alone, alone);
        assertThat(run.out()).contains("supplementary link: unchecked");
        assertThat(run.status()).isEqualTo(3);
    }

    @Test
    void aPipeIsAsGoodAsAFile() {
        Path pipe = folder.resolve("pipe");
        Run.process("mkfifo", pipe).succeeded();
        Thread.startVirtualThread(() -> Run.process("cp", Fixtures.path("buildid/lld22-sha1"), pipe));
        assertThat(run("verify", pipe, "~buildid/lld22-sha1").succeeded()).contains("pipe: verified");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64", "i686"})
    void aProgramAndItsPdbHaveTheGuidThatPdbutilShows(String arch) throws IOException {
        String summary = Run.process(
                        Peers.tool("llvm-pdbutil"), "dump", "--summary", Fixtures.path("pdb/" + arch + ".pdb"))
                .succeeded();
        String id = summary.replaceAll("(?s).*Age: (\\d+).*GUID: (\\S+).*", "$2 age $1");
        Path program = place("pdb/" + arch + ".exe", "bin/" + arch + ".exe");
        Path pdb = place("pdb/" + arch + ".pdb", "symbols/" + arch + ".pdb");
        assertThat(run("show", folder).succeeded())
                .contains(program + ": GUID " + id + "\n", pdb + ": GUID " + id + "\n");
        run("match", program, pdb).succeeded();
        assertThat(run("verify", program).status()).isEqualTo(3);
        for (Object query : List.of(program, id, id.replace(" age ", "").replaceAll("[-{}]", ""))) {
            assertThat(run("find", "--symbols", pdb.getParent(), query).succeeded())
                    .isEqualTo(pdb + "\n");
        }
    }

    @Test
    void aPdbOfAnotherBuildDoesNotMatch() {
        assertThat(run("match", "~pdb/x86_64.exe", "~pdb/i686.pdb").out()).contains(": mismatch\n");
        assertThat(run("match", "~pdb/x86_64.pdb", "~pdb/x86_64.exe").out())
                .contains("give its PDB as the second file");
    }

    @Test
    void listsTheModulesOfACoreAsEuUnstripDoes() {
        Path core = folder.resolve("core");
        Run.process(Peers.tool("zstd"), "-qd", Fixtures.path("cores/ledger.core.zst"), "-o", core)
                .succeeded();
        List<String> expected = Run.process(Peers.tool("eu-unstrip"), "-n", "--core", core)
                .succeeded()
                .lines()
                .map(line -> line.replaceAll("(0x\\w+)\\+\\S+ (\\w+)@.*", "$1 $2"))
                .toList();
        assertThat(run("show", "~cores/ledger.core.zst").succeeded().lines())
                .map(line -> line.replaceAll(".* at (0x\\w+)\\): build id ", "$1 "))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(run("find", "--symbols", "~cores", core).out()).contains(Fixtures.path("cores/ledger") + "\n");
    }
}

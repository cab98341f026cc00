package dev.objlens.readobj.buildid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fresh output of the installed linkers, at the sizes where a piece begins. */
class LinkerTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "ld.lld-14, x86_64, fast, 1, lld-xxh64",
        "ld.lld-14, powerpc, sha1, 1, lld-sha1",
        "ld.lld-14, i386, md5, 2, lld-md5",
        "ld.lld-16, x86_64, fast, 2, lld-xxh64",
        "ld.lld-16, i386, md5, 1, lld-blake3",
        "ld.lld-22, powerpc64, fast, 1, lld-xxh3",
        "ld.lld-22, x86_64, sha1, 2, lld-blake3",
        "ld.bfd, i386, sha1, 1, bfd-sha1",
        "ld.gold, x86_64, sha1, 2, gold-flat",
        "ld.gold, i386, tree, 2, gold-tree",
        "mold, x86_64, sha1, 4, mold-"
    })
    void verifiesAroundAPieceBoundary(String linker, String arch, String style, int mebibytes, String recipe)
            throws IOException {
        List<Object> link = new ArrayList<>(List.of(
                Peers.tool(linker), "--build-id=" + style, "-o", folder.resolve("out"), folder.resolve("in.o")));
        if (arch.equals("i386")) {
            link.add("-melf_i386");
        }
        if (style.equals("tree")) {
            link.add("--build-id-min-file-size-for-treehash=0");
        }
        // Padding that is not loaded adds to the file's size as it is, up to the alignment of the section headers.
        long overhead = Files.size(link(link, arch, 4096)) - 4096;
        for (int excess : new int[] {-8, 0, 8}) {
            long size = (long) mebibytes * MIB + excess;
            Path out = link(link, arch, size - overhead);
            assertThat(out).hasSize(size);
            assertVerified(out, recipe);
        }
    }

    @ParameterizedTest
    @CsvSource({"14, x86_64, ld64.lld-xxh64", "16, arm64, ld64.lld-xxh64", "22, arm64, ld64.lld-xxh3"})
    void verifiesMachOFilesOfSeveralPieces(int version, String arch, String recipe) throws IOException {
        Path object = assemble(arch + "-apple-macos11", ".data\n.fill 2100000, 1, 0x5a");
        Path out = folder.resolve("out");
        Run.process(
                        Peers.tool("ld64.lld-" + version),
                        "-arch",
                        arch,
                        "-platform_version",
                        "macos",
                        "11.0",
                        "11.0",
                        "-e",
                        "_start",
                        "--threads=7",
                        object,
                        "-o",
                        out)
                .succeeded();
        assertVerified(out, recipe);
    }

    private static void assertVerified(Path file, String recipe) {
        assertThat(VerifierTest.verdict(Verifier.standard().withThreads(3), file))
                .isInstanceOfSatisfying(
                        Verdict.Verified.class,
                        found -> assertThat(found.recipe()).startsWith(recipe));
    }

    private Path link(List<Object> command, String arch, long padding) throws IOException {
        assemble(arch + "-linux", ".section .padding, \"\", @progbits\n.fill " + padding + ", 1, 0x5a");
        Run.process(command.toArray()).succeeded();
        return folder.resolve("out");
    }

    private Path assemble(String triple, String more) throws IOException {
        Path source = Files.writeString(
                folder.resolve("in.s"), Files.readString(VerifierTest.sample("start.s")) + more + "\n");
        Path object = folder.resolve("in.o");
        Run.process(Peers.tool("llvm-mc"), "-filetype=obj", "-triple=" + triple, source, "-o", object)
                .succeeded();
        return object;
    }
}

package dev.objlens.common.debugfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SymbolFoldersTest extends SearchFixture {
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPipeStillServesWhenFoldersWouldBeWalkedAgain() throws Exception {
        Path pipe = folder.resolve("pipe");
        Run.process("mkfifo", pipe).succeeded();
        Process writer = new ProcessBuilder("cp", fixture("prog.debug").toString(), pipe.toString()).start();
        DebugSearch search = search().withSymbolFolders(List.of(pipe));
        assertThat(search.byBuildId(ID, lifetime)).isNotNull();
        writer.waitFor();
        Thread.sleep(5_200);
        assertThat(search.byBuildId(ID, lifetime)).isNotNull();
    }

    @Test
    void tellsTheExecutableFromItsDebugFileUnderAnyNames() throws IOException {
        place("other.debug", "store/prog.debug");
        Path debug = place("prog.debug", "store/a/b/first");
        Path binary = place("prog", "store/c/second");
        Files.createSymbolicLink(folder.resolve("store/a/loop"), folder.resolve("store"));
        DebugSearch search = in("store");
        assertThat(debugFile(search, place("prog", "prog"))).isEqualTo(debug);
        assertThat(pathOf(search.executable(ID, null, lifetime))).isEqualTo(binary);
        assertThat(search.executable(new BuildId("0123"), null, lifetime)).isNull();
        assertThat(search.filesNamed("SECOND")).containsExactly(binary);
        assertThat(warnings).isEmpty();
    }

    @Test
    void isSearchedInAdditionToTheDirectories() throws IOException {
        Files.createDirectory(folder.resolve("store"));
        Path debug = place("prog.debug", "debug/" + SearchPaths.nameInTree(ID) + ".debug");
        assertThat(pathOf(in("store").byBuildId(ID, lifetime))).isEqualTo(debug);
    }

    @Test
    void findsASliceByItsUuid() throws IOException {
        Path debug = place("macho-universal.dwarf", "store/x");
        Path binary = place("macho-universal", "store/y");
        BuildId id = ObjectFile.open(binary, "arm64", lifetime).buildId();
        assertThat(pathOf(in("store").byBuildId(id, lifetime))).isEqualTo(debug);
        assertThat(pathOf(in("store").executable(id, null, lifetime))).isEqualTo(binary);
    }

    @Test
    void findsADebugFileWithoutAnIdByItsLink() throws IOException {
        Path debug = place("noid.debug", "store/deep/noid.debug");
        assertThat(debugFile(in("store"), place("noid", "noid"))).isEqualTo(debug);
    }

    @Test
    void looksInsideCompressedFilesAndANamedArchive() throws IOException {
        Run.process(Peers.tool("xz"), place("prog", "store/renamed")).succeeded();
        assertThat(in("store").executable(ID, null, lifetime).file().buildId()).isEqualTo(ID);

        place("prog.debug", "packed/member");
        Run.process("tar", "czf", folder.resolve("a.tgz"), "-C", folder, "packed")
                .succeeded();
        assertThat(pathOf(in("a.tgz").byBuildId(ID, lifetime))).isEqualTo(folder.resolve("a.tgz!/packed/member"));
        assertThat(in("a.tgz").byBuildId(ID, lifetime).file().bytes().lifetime())
                .isSameAs(lifetime);
    }

    @Test
    void aFileWithDamagedNotesIsKnownOnlyByItsPlaceInATree() throws IOException {
        byte[] content = Files.readAllBytes(fixture("prog.debug"));
        ElfFile file = (ElfFile) ObjectFile.open(fixture("prog.debug"), lifetime);
        content[(int) file.section(".note.gnu.build-id").offset() + 3] = 0x7f;
        Files.write(place("prog.debug", "store/loose.debug"), content);
        assertThat(in("store").byBuildId(ID, lifetime)).isNull();
        Path filed = Files.write(place("prog.debug", "debug/" + SearchPaths.nameInTree(ID) + ".debug"), content);
        assertThat(pathOf(search().byBuildId(ID, lifetime))).isEqualTo(filed);
    }

    private DebugSearch in(String place) {
        return search().withSymbolFolders(List.of(folder.resolve(place)));
    }
}

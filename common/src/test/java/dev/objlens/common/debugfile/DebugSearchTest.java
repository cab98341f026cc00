package dev.objlens.common.debugfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebugSearchTest extends SearchFixture {
    private static final String IN_TREE = "debug/.build-id/aa/bbccdd00112233445566778899aabbccddeeff.debug";
    private static final String DWARF = "/Contents/Resources/DWARF/";

    @ParameterizedTest
    @ValueSource(
            strings = {IN_TREE, "bin/prog.debug", "bin/.debug/prog.debug", "debug/@/bin/prog.debug", "debug/prog.debug"
            })
    void findsTheDebugFileInEveryUsualPlace(String where) throws IOException {
        Path debug = place("prog.debug", where.replace("/@", folder.toString()));
        assertThat(debugFile(search(), place("prog", "bin/prog"))).isEqualTo(debug);
        assertThat(warnings).isEmpty();
    }

    @Test
    void looksBesideTheTargetOfASymbolicLink() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), place("prog", "opt/prog"));
        Path debug = place("prog.debug", "opt/prog.debug");
        assertThat(debugFile(search(), link)).isEqualTo(debug);
    }

    @Test
    void goesOnPastDamagedForeignAndEmptyCandidates() throws IOException {
        Path damaged = place("prog.debug", IN_TREE);
        Files.write(damaged, Arrays.copyOf(Files.readAllBytes(damaged), 200));
        place("other.debug", "bin/prog.debug");
        place("prog", "bin/.debug/prog.debug");
        Path right = place("prog.debug", "debug/prog.debug");
        assertThat(debugFile(search(), place("prog", "bin/prog"))).isEqualTo(right);
        assertThat(String.join("\n", tried)).contains("truncated", "its id is 1122334455667788", "has no debug data");
        assertThat(warnings).isEmpty();
    }

    @Test
    void equalIdsSufficeWhereTheCrcDiffers() throws IOException {
        Path debug = place("prog.compressed", "prog.debug");
        assertThat(debugFile(search(), place("prog", "prog"))).isEqualTo(debug);
    }

    @Test
    void withoutAnIdTheCrcDecides() throws IOException {
        Path binary = place("noid", "noid");
        Path debug = place("noid.debug", "noid.debug");
        assertThat(debugFile(search(), binary)).isEqualTo(debug);
        Files.write(debug, new byte[1], StandardOpenOption.APPEND);
        assertThat(debugFile(search(), binary)).isNull();
        assertThat(warnings).singleElement().asString().contains("debug file noid.debug not found", "CRC");
    }

    @Test
    void symbolsAloneAreTheLastResort() throws IOException {
        Path binary = place("prog", "prog");
        Path symbols = place("prog.symbols", IN_TREE);
        assertThat(debugFile(search(), binary)).isEqualTo(symbols);
        Path dwarf = place("prog.debug", "debug/prog.debug");
        assertThat(debugFile(search(), binary)).isEqualTo(dwarf);
    }

    @Test
    void warnsOnlyOfAFileThatIsNamed() throws IOException {
        assertThat(debugFile(search(), place("mini", "mini"))).isNull();
        assertThat(warnings).isEmpty();
        Path binary = place("prog", "prog");
        assertThat(debugFile(search(), binary)).isNull();
        assertThat(warnings).containsExactly(binary + ": debug file prog.debug not found");
    }

    @Test
    void aFileInTheTreeMustHaveTheIdThatItIsFiledUnder() throws IOException {
        Path debug = place("prog.debug", IN_TREE);
        place("noid.debug", "debug/.build-id/12/34.debug");
        assertThat(pathOf(search().byBuildId(ID, lifetime))).isEqualTo(debug);
        for (String id : List.of("1234", "12", "", "ab".repeat(4000))) {
            assertThat(search().byBuildId(new BuildId(id), lifetime)).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "dwz, debug/.dwz/objlens-test/dwz.common",
        "dwz, debug/usr/lib/debug/.dwz/objlens-test/dwz.common",
        "dwz, bin/dwz.common",
        "sup, shared/sup.common",
        "sup, debug/sup.common"
    })
    void findsTheSupplement(String name, String where) throws IOException {
        Path common = place(name + ".common", where);
        assertThat(supplement(search(), place(name, "bin/" + name))).isEqualTo(common);
        assertThat(supplement(search(), common)).isNull();
        assertThat(warnings).isEmpty();
    }

    @Test
    void findsTheSupplementByItsId() throws IOException {
        String id = ObjectFile.open(fixture("dwz.common"), lifetime).buildId().hex();
        Path common = place("dwz.common", "debug/.build-id/" + id.substring(0, 2) + "/" + id.substring(2) + ".debug");
        assertThat(supplement(search(), place("dwz", "dwz"))).isEqualTo(common);
    }

    @ParameterizedTest
    @CsvSource({"dwz, prog.debug", "sup, prog.debug", "sup, sup"})
    void rejectsAWrongSupplement(String name, String impostor) throws IOException {
        place(impostor, name + ".common");
        assertThat(supplement(search(), place(name, name))).isNull();
        assertThat(warnings).singleElement().asString().contains("supplementary debug file", "another build");
    }

    @Test
    void unpacksMiniDebugInfo() {
        List<String> names = new ArrayList<>();
        DebugSearch.miniDebugInfo(ObjectFile.open(fixture("mini"), lifetime))
                .forEachSymbol((_, _, _, _, table, offset) -> names.add(table.string(offset)));
        assertThat(names).contains("start", "box");
        assertThat(DebugSearch.miniDebugInfo(ObjectFile.open(fixture("prog"), lifetime)))
                .isNull();
    }

    @Test
    void damagedMiniDebugInfoIsAnInputError() throws IOException {
        byte[] file = Files.readAllBytes(fixture("mini"));
        file[
                (int) ElfFile.parse(Bytes.copyOf("mini", file))
                                .section(".gnu_debugdata")
                                .offset()
                        + 60] ^= 1;
        assertThatThrownBy(() -> DebugSearch.miniDebugInfo(ObjectFile.parse(Bytes.copyOf("mini", file))))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("mini: .gnu_debugdata: ");
    }

    @ParameterizedTest
    @CsvSource({
        "prog, prog.dSYM, renamed",
        "A.app/Contents/MacOS/A, A.app.dSYM, A",
        "F.framework/Versions/A/F, F.framework.dSYM, F",
        "bin/prog, debug/any.dSYM, prog",
        "bin/prog, hint.dSYM, prog",
        "bin/prog, hints/any.dSYM, prog"
    })
    void findsTheRightSliceOfADsym(String binaryPath, String bundle, String name) throws IOException {
        Path path = place("macho-arm64", binaryPath);
        Path dwarf = place("macho-universal.dwarf", bundle + DWARF + name);
        ObjectFile binary = ObjectFile.open(path, lifetime);
        DebugSearch.Found found = search().withDsymHints(List.of(folder.resolve("hint.dSYM"), folder.resolve("hints")))
                .debugFile(path, binary, lifetime);
        assertThat(found.path()).isEqualTo(dwarf);
        assertThat(found.file().architecture()).isEqualTo(binary.architecture());
    }

    @Test
    void rejectsADsymWithAnotherUuid() throws IOException {
        place("macho-universal.dwarf", "prog.dSYM" + DWARF + "prog");
        assertThat(debugFile(search(), place("../buildid/ld64.lld22-arm64", "prog")))
                .isNull();
        assertThat(warnings).singleElement().asString().contains("another build");
    }

    @Test
    void aBundleStandsForItsDwarfFile() throws IOException {
        Path dwarf = place("macho-arm64.dwarf", "prog.dSYM" + DWARF + "prog");
        place("prog.c", "prog.dSYM" + DWARF + ".DS_Store");
        assertThat(DebugSearch.dwarfFileOf(folder.resolve("prog.dSYM"))).isEqualTo(dwarf);
        assertThat(DebugSearch.dwarfFileOf(dwarf)).isEqualTo(dwarf);
        assertThat(DebugSearch.dwarfFileOf(folder)).isEqualTo(folder);
        Path empty = Files.createDirectory(folder.resolve("empty.dSYM"));
        assertThatThrownBy(() -> DebugSearch.dwarfFileOf(empty)).hasMessageContaining("the bundle has no file");
    }
}

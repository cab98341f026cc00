package dev.objlens.common.coff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoffFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"x86_64.obj", "i686.obj", "aarch64.obj", "bigobj.obj", "x86_64.dll", "i686.dll", "aarch64.dll"})
    void sectionsAndSymbolsAreThoseOfLlvmsTools(String name) throws IOException {
        String listing =
                Files.readString(Fixtures.path("coff/" + name + ".txt")).replaceAll(" +", " ");
        ObjectFile file = open(Fixtures.path("coff/" + name));
        String address = "%0" + 2 * file.addressSize() + "x";
        for (Section section : file.sections()) {
            assertThat(listing)
                    .contains(
                            (" %s %08x " + address).formatted(section.name(), section.size(), section.statedAddress()));
        }
        Map<String, Long> symbols = symbols(file);
        assertThat(symbols).containsKeys("counter", "step", "a_long_function_name", "eight888");
        symbols.forEach((symbol, placed) -> {
            Section home = file.sections().stream()
                    .filter(section -> section.kind() != Section.Kind.UNLOADED && section.contains(placed))
                    .findFirst()
                    .orElseThrow();
            long stated = placed - home.address() + home.statedAddress();
            assertThat(listing).containsPattern("\n0*" + Long.toHexString(stated) + " . _?" + symbol + "\n");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64.obj", "i686.obj", "aarch64.obj", "bigobj.obj"})
    void debugSectionsAreRelocatedToThePlacedSections(String name) {
        ObjectFile file = open(Fixtures.path("coff/" + name));
        ByteReader ranges = file.debugSection(".debug_ranges").reader(0);
        Map<String, Long> symbols = symbols(file);
        long[] words = new long[(int) (ranges.remaining() / file.addressSize())];
        Arrays.setAll(words, _ -> ranges.unsigned(file.addressSize()));
        assertThat(words).contains(symbols.get("a_long_function_name"), symbols.get("step"));
    }

    @Test
    void moreSectionsAndRelocationsThanSixteenBitsCount(@TempDir Path folder) throws IOException {
        StringBuilder source = new StringBuilder(".data\n.rept 70000\n.quad last\n.endr\n");
        for (int i = 0; i < 66_000; i++) {
            source.append(".section .s").append(i).append(",\"dr\"\n");
        }
        Path assembly = Files.writeString(folder.resolve("big.s"), source + ".globl last\nlast: .byte 0\n");
        Path object = folder.resolve("big.obj");
        Run.process(Peers.tool("llvm-mc"), "-triple=x86_64-windows", "-filetype=obj", assembly, "-o", object)
                .succeeded();
        CoffFile file = (CoffFile) open(object);
        assertThat(file.header().form()).isEqualTo(CoffHeader.Form.BIGOBJ);
        assertThat(symbols(file))
                .containsEntry(
                        "last",
                        file.sections().get(file.section(".s65999").index()).address());
        long count = 0;
        for (CoffRelocations entry = file.relocations(file.section(".data")); entry.next(); count++) {
            assertThat(entry.offset()).isEqualTo(8 * count);
        }
        assertThat(count).isEqualTo(70_000);
    }

    @Test
    void aNameFarIntoTheStringTableIsInBase64() {
        Bytes header = Bytes.copyOf("header", Arrays.copyOf("//AAAABC".getBytes(StandardCharsets.US_ASCII), 40));
        Bytes strings = Bytes.copyOf("strings", ("-".repeat(66) + ".far\0").getBytes(StandardCharsets.US_ASCII));
        assertThat(CoffSection.read(0, header.reader(0), strings).name()).isEqualTo(".far");
    }

    @Test
    void aTruncatedObjectIsRefusedAndZerosAreNoObject() throws IOException {
        byte[] whole = Files.readAllBytes(Fixtures.path("coff/x86_64.obj"));
        assertThatThrownBy(() -> ObjectFile.parse(Bytes.copyOf("cut.obj", Arrays.copyOf(whole, 500))))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("cut.obj", "runs past the end");
        assertThat(CoffFile.recognizes(Bytes.copyOf("zeros", new byte[4096]))).isFalse();
    }

    private static ObjectFile open(Path path) {
        return ObjectFile.open(path, Lifetime.automatic());
    }

    private static Map<String, Long> symbols(ObjectFile file) {
        Map<String, Long> symbols = new HashMap<>();
        file.forEachSymbol((address, _, _, _, names, offset) -> symbols.put(names.string(offset), address));
        return symbols;
    }
}

package dev.objlens.common.macho;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.Architecture;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.SymbolVisitor;
import dev.objlens.testdata.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachOFileTest {
    private static final String AREA = "_ZN6shapes4areaEi";
    private static final String LOCAL = "_ZN6shapesL5localEi";

    private record Symbol(long address, long size, SymbolVisitor.Kind kind, SymbolVisitor.Binding binding) {}

    @Test
    void symbolsLoseTheirUnderscoreAndTemporariesAreSkipped() {
        Map<String, Symbol> symbols = symbols(open("macho-arm64.o"));

        assertThat(symbols)
                .containsOnlyKeys(
                        AREA,
                        LOCAL,
                        "_ZN6shapes5twiceIiEET_S1_",
                        "_ZN6shapes9perimeterEi",
                        "firstRow",
                        "table",
                        "greeting",
                        "_ZL5cells");
        assertThat(symbols.get(AREA))
                .isEqualTo(new Symbol(0, 0, SymbolVisitor.Kind.FUNCTION, SymbolVisitor.Binding.GLOBAL));
        assertThat(symbols.get(LOCAL).binding()).isEqualTo(SymbolVisitor.Binding.LOCAL);
        assertThat(symbols.get("_ZN6shapes5twiceIiEET_S1_").binding()).isEqualTo(SymbolVisitor.Binding.WEAK);
        assertThat(symbols.get("table").kind()).isEqualTo(SymbolVisitor.Kind.DATA);
    }

    @Test
    void strippedFunctionIsNotChargedToItsNeighbour() {
        MachOFile stripped = open("stripped.dylib");
        long local = symbols(open("x86_64.dylib")).get(LOCAL).address();

        assertThat(stripped.hasSymbolTable()).isFalse();
        assertThat(stripped.functionStarts()).contains(local);
        assertThat(symbols(stripped).values())
                .filteredOn(symbol -> symbol.kind() == SymbolVisitor.Kind.FUNCTION && symbol.address() < local)
                .isNotEmpty()
                .allMatch(symbol -> symbol.size() > 0 && symbol.address() + symbol.size() <= local);
    }

    @Test
    void debugMapAgreesWithTheSymbolTable() {
        MachOFile file = open("x86_64.dylib");
        Map<String, Symbol> symbols = symbols(file);
        List<DebugMap.Entry> objects = DebugMap.read(file).objects();

        assertThat(objects).extracting(DebugMap.Entry::path).containsExactly("macho-x86_64.o");
        assertThat(objects.getFirst().functions()).hasSize(5).allSatisfy(function -> {
            assertThat(function.address())
                    .isEqualTo(symbols.get(function.name()).address());
            assertThat(function.size())
                    .isBetween(1L, symbols.get(function.name()).size());
        });
        assertThat(objects.getFirst().variables())
                .contains(new DebugMap.Symbol("table", symbols.get("table").address(), 0));
        assertThat(DebugMap.read(open("stripped.dylib")).objects()).isEmpty();
    }

    @Test
    void debugSectionIsFoundByItsFullElfName() {
        MachOFile file = open("macho-x86_64.o");

        assertThat(file.debugSection(".debug_str_offsets").name()).endsWith("__debug_str_offs");
        assertThat(file.hasDebugSection(".debug_macro")).isFalse();
    }

    @Test
    void bigEndianRelocationAddsItsSymbolWithCarry() {
        MachOFile file = open("macho-powerpc.o");

        assertThat(file.architecture()).isEqualTo(Architecture.POWERPC);
        assertThat(file.debugSection(".debug_info").reader(0).u32()).isEqualTo(0xfc + 8);
    }

    @Test
    void zdebugSectionIsInflated() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        stored.writeBytes("ZLIB\0\0\0\0\0\0\0\3".getBytes(UTF_8));
        try (var deflater = new DeflaterOutputStream(stored)) {
            deflater.write("go\0".getBytes(UTF_8));
        }
        ByteBuffer file = ByteBuffer.allocate(152 + stored.size());
        file.putInt(MachO.MH_MAGIC)
                .putInt(MachO.CPU_TYPE_POWERPC)
                .putInt(0)
                .putInt(MachO.MH_EXECUTE)
                .putInt(1)
                .putInt(124);
        file.position(28).putInt(MachO.LC_SEGMENT).putInt(124).putInt(76, 1);
        file.put(84, "__zdebug_str_off__DWARF".getBytes(UTF_8))
                .putInt(120, stored.size())
                .putInt(124, 152);
        file.put(152, stored.toByteArray());

        assertThat(MachOFile.parse(Bytes.copyOf("go", file.array()))
                        .debugSection(".debug_str_offsets")
                        .string(0))
                .isEqualTo("go");
    }

    @ParameterizedTest
    @CsvSource({
        "universal, aarch64, AARCH64",
        "universal, ARM64, AARCH64",
        "universal, thumbv7, ARM",
        "universal, i686, X86",
        "universal64, , X86"
    })
    void choosesASlice(String name, String arch, Architecture expected) {
        assertThat(ObjectFile.open(path(name), arch, Lifetime.automatic()).architecture())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({", choose an architecture", "ppc, no slice for 'ppc'"})
    void unclearChoiceListsTheSlices(String arch, String cause) {
        assertThatThrownBy(() -> ObjectFile.open(path("universal"), arch, Lifetime.automatic()))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(cause, "i386", "armv7", "arm64");
    }

    @Test
    void javaClassIsNoUniversalFile() {
        byte[] start = HexFormat.of().parseHex("cafebabe00000045");

        assertThat(UniversalFile.recognizes(Bytes.copyOf("A.class", start))).isFalse();
    }

    private static Path path(String name) {
        return Fixtures.path("readobj/files/" + name);
    }

    private static MachOFile open(String name) {
        return (MachOFile) ObjectFile.open(path(name), Lifetime.automatic());
    }

    private static Map<String, Symbol> symbols(MachOFile file) {
        Map<String, Symbol> symbols = new HashMap<>();
        file.forEachSymbol((address, size, kind, binding, names, name) ->
                symbols.put(names.string(name), new Symbol(address, size, kind, binding)));
        return symbols;
    }
}

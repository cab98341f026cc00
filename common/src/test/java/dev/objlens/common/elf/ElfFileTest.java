package dev.objlens.common.elf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.Architecture;
import dev.objlens.common.object.Segment;
import dev.objlens.testdata.ElfBuilder;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElfFileTest {
    private static final int GLOBAL_FUNCTION = 0x12;
    private static final long CODE = Elf.SHF_ALLOC | Elf.SHF_EXECINSTR;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"4, false", "4, true", "8, false", "8, true"})
    void readsEitherClassAndByteOrder(int word, boolean bigEndian) throws IOException {
        ElfBuilder elf = new ElfBuilder(word, bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, Elf.EM_RISCV);
        elf.header(Elf.ET_DYN, 0, 0x8000_0005L)
                .segment(Elf.PT_LOAD, 5, elf.fields().put(4, 1, 2, 3));
        int text =
                elf.section(".text", Elf.SHT_PROGBITS, CODE, 0, 0, elf.fields().put(4, 0x11223344));
        int table = elf.symbolTable(
                elf.fields().symbol(0, 0, 0, 0, 0, 0).symbol(1, 0x8000_1000L, 24, GLOBAL_FUNCTION, 2, text),
                elf.fields().string("").string("main"));
        int rela = elf.section(
                ".rela",
                Elf.SHT_RELA,
                0,
                table,
                3 * word,
                elf.fields().relocation(0x9000_0000L, 1, 19).words(-4));
        elf.section(
                ".note", Elf.SHT_NOTE, 0, 0, 0, elf.fields().note("Other", 3, 7).note("GNU", 3, 0xab0000abL));

        ElfFile file = open(elf.write(folder.resolve("a")));

        assertThat(file.addressSize()).isEqualTo(word);
        assertThat(file.architecture()).isEqualTo(Architecture.RISCV);
        assertThat(file.header().flags()).isEqualTo(0x8000_0005L);
        assertThat(file.segments()).containsExactly(new Segment(0, 12, 64, 12, true));
        assertThat(file.contents(file.section(".text")).reader(0).u32()).isEqualTo(0x11223344);
        assertThat(symbols(file)).containsExactly("main 80001000 24");
        assertThat(relocations(file, file.section(rela))).containsExactly("90000000 19 1 -4");
        assertThat(file.notes()).extracting(ElfNote::owner).containsExactly("Other", "GNU");
        assertThat(file.buildId()).hasToString("ab0000ab");
    }

    @Test
    void followsExtendedSectionNumbers() throws IOException {
        ElfBuilder elf = new ElfBuilder(8, ByteOrder.LITTLE_ENDIAN, Elf.EM_X86_64);
        for (int i = 1; i <= 70_000; i++) {
            elf.section(".text." + i, Elf.SHT_PROGBITS, CODE, 0, 0, elf.fields());
        }
        int table = elf.symbolTable(
                elf.fields().symbol(0, 0, 0, 0, 0, Elf.SHN_ABS).symbol(0, 0, 0, 0, 0, Elf.SHN_XINDEX),
                elf.fields().string(""));
        elf.section(
                ".symtab_shndx", Elf.SHT_SYMTAB_SHNDX, 0, table, 4, elf.fields().put(4, 0, 69_999));

        ElfFile file = open(elf.write(folder.resolve("a")));

        ElfSymbols symbols = file.symbols(file.section(table));
        assertThat(file.header().sectionCount()).isZero();
        assertThat(file.sectionHeaders()).hasSize(70_005);
        assertThat(symbols.moveTo(0).sectionIndex()).isZero();
        assertThat(file.section(symbols.moveTo(1).sectionIndex()).name()).isEqualTo(".text.69999");
    }

    @Test
    void readsBeyondFourGibibytes() throws IOException {
        ElfBuilder elf = new ElfBuilder(8, ByteOrder.LITTLE_ENDIAN, Elf.EM_X86_64, 5L << 30).header(Elf.ET_EXEC, 0, 0);
        int text =
                elf.section(".text", Elf.SHT_PROGBITS, CODE, 0, 0, elf.fields().string("far"));
        elf.symbolTable(
                elf.fields().symbol(1, 6L << 30, 5L << 30, GLOBAL_FUNCTION, 0, text),
                elf.fields().string("").string("f"));

        ElfFile file = open(elf.write(folder.resolve("sparse")));

        assertThat(file.section(text).offset()).isEqualTo(5L << 30);
        assertThat(file.contents(file.section(text)).string(0)).isEqualTo("far");
        assertThat(symbols(file)).containsExactly("f 180000000 5368709120");
    }

    @Test
    void findsSymbolsAndNotesWithoutSectionHeaders() {
        ElfFile whole = fixture("libsample.so");
        ElfFile bare = fixture("no-sections.so");

        assertThat(bare.sectionHeaders()).isEmpty();
        assertThat(bare.hasSymbolTable()).isFalse();
        assertThat(bare.buildId()).isNotNull().isEqualTo(whole.buildId());
        assertThat(bare.dynamicSymbols().count())
                .isEqualTo(whole.section(".dynsym").size() / 24);
        assertThat(symbols(bare)).isSubsetOf(symbols(whole)).anyMatch(line -> line.startsWith("_ZN6shapes4areaEi "));
    }

    @Test
    void tellsDefaultHiddenAndNeededVersionsApart() {
        ElfFile file = fixture("libsample.so");
        ElfVersions versions = new ElfVersions(file);
        Map<String, ElfVersions.Version> byName = new HashMap<>();
        for (ElfSymbols symbols = file.dynamicSymbols(); symbols.next(); ) {
            byName.put(symbols.name(), versions.of(symbols.index()));
        }

        assertThat(byName)
                .containsEntry("table", new ElfVersions.Version("V1", true))
                .containsEntry("_ZN6shapes4areaEi", new ElfVersions.Version("V2", true))
                .containsEntry("row", new ElfVersions.Version("V1", false))
                .containsEntry("imported", new ElfVersions.Version("BASE_1", false))
                .containsEntry("greeting", null);
    }

    @Test
    void debugFileHasNoDynamicTable() {
        assertThat(fixture("libsample.so").dynamic().value(Elf.DT_SONAME)).isPresent();
        assertThat(fixture("libsample.debug").dynamic()).isNull();
    }

    @Test
    void relrBitmapCoversTheWordsAfterItsPredecessor() throws IOException {
        ElfBuilder elf = new ElfBuilder(4, ByteOrder.BIG_ENDIAN, Elf.EM_ARM);
        int table = elf.section(".relr.dyn", Elf.SHT_RELR, 0, 0, 4, elf.fields().words(0x1000, 0x8000_0005L, 1, 3));

        ElfFile file = open(elf.write(folder.resolve("a")));

        assertThat(relocations(file, file.section(table)))
                .containsExactly("1000 23 0 0", "1008 23 0 0", "107c 23 0 0", "10fc 23 0 0");
        ElfRelocations cursor = file.relocations(file.section(table));
        cursor.moveBefore(2);
        assertThat(cursor.count()).isEqualTo(4);
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.offset()).isEqualTo(0x107c);
    }

    @Test
    void truncatedFileIsRefusedButItsSegmentsCanBeSalvaged() {
        ElfFile whole = fixture("libsample.so");
        Bytes cut =
                Bytes.copyOf("cut.so", whole.bytes().toArray(0, whole.bytes().size() - 1));
        List<FormatException> damage = new ArrayList<>();

        assertThatThrownBy(() -> ElfFile.parse(cut))
                .hasMessageStartingWith("cut.so: offset 0x")
                .hasMessageContaining("truncated");
        assertThat(ElfFile.salvage(cut, damage::add).programHeaders()).isEqualTo(whole.programHeaders());
        assertThat(damage).hasSize(1);
    }

    @Test
    void namesRelocationTypesBothWays() {
        assertThat(RelocationTypes.of(Elf.EM_AARCH64).name(283)).isEqualTo("R_AARCH64_CALL26");
        assertThat(RelocationTypes.of(Elf.EM_X86_64).type("R_X86_64_32S")).isEqualTo(11);
        assertThat(RelocationTypes.of(0).name(1)).isNull();
    }

    private static ElfFile fixture(String name) {
        return open(Fixtures.path("readobj/files/" + name));
    }

    private static ElfFile open(Path path) {
        return ElfFile.parse(Bytes.map(path, Lifetime.automatic()));
    }

    private static List<String> symbols(ElfFile file) {
        List<String> lines = new ArrayList<>();
        file.forEachSymbol((address, size, _, _, names, name) ->
                lines.add("%s %x %d".formatted(names.string(name), address, size)));
        return lines;
    }

    private static List<String> relocations(ElfFile file, ElfSection table) {
        List<String> lines = new ArrayList<>();
        for (ElfRelocations entry = file.relocations(table); entry.next(); ) {
            lines.add("%x %d %d %d".formatted(entry.offset(), entry.type(), entry.symbol(), entry.addend()));
        }
        return lines;
    }
}

package dev.objlens.stackmap;

import static dev.objlens.stackmap.Cases.stackmap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.JsonTree;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The table of special.ll has its constant at 0x58, and records at 0x60, 0xa0, 0xb8 and 0x128, up to 0x180. */
class DamageTest {
    private static final Path EXE = Cases.special("exe");
    private static final Path THREE_TABLES = Cases.generated("x86_64-elf/exe");

    @TempDir
    Path folder;

    @Test
    void aTableCutAnywhereGivesWhatCameBeforeAndThenTheCause() throws IOException {
        String whole = Cases.readobjText(EXE).succeeded();
        for (int size = 1; size < 0x180; size++) {
            Run run = Cases.readobjText(cutTo(size));
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("runs past the end of the section at 0x" + Integer.toHexString(size));
            assertThat(whole).startsWith(run.out());
        }
        Run run = Cases.readobjText(cutTo(300));
        assertThat(run.out()).isEqualTo(whole.substring(0, whole.indexOf("  Record ID: 4")));
        assertThat(run.err()).contains("file: .llvm_stackmaps: offset 0x128: record 4 of 4 runs past");
        assertThat(stackmap(cutTo(300)).out())
                .contains("(damaged)", "id 3", "vector at")
                .doesNotContain("id 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4 | offset 0x58: the list of 1000000 functions runs past the end",
                "8 | the pool of 1000000 constants runs past the end",
                "12 | offset 0x180: record 5 of 1000000 runs past the end",
                "32 | offset 0x20: function 1 claims 1000000 records",
                "104 | offset 0x68: the record with id 1 has instruction offset 1000000, outside the 6 bytes of replaceable",
                "16 | offset 0x10: the address of function 1 is not in this file's code",
                "112 | offset 0x70: unknown location kind 64",
                "144 | offset 0x90: constant index 1000000 is outside the pool of 1"
            })
    void checkNamesTheOffsetAndCause(int offset, String message) throws IOException {
        Path file = edited(EXE, table -> table.putInt(offset, 1_000_000));
        Run run = stackmap("--check", file);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains(message, "file: 1 fault (");
        JsonTree verdict =
                JsonTree.parse(stackmap("--check", "--json", file).out()).get(0);
        assertThat(verdict.get("faults").get(0).text()).contains(message);
    }

    @Test
    void withoutSizesAFunctionEndsWhereTheNextBegins() throws IOException {
        Path stripped = Cases.special("stripped");
        stackmap("--check", edited(stripped, table -> table.putInt(0x68, 16))).succeeded();
        assertThat(stackmap("--check", edited(stripped, table -> table.putInt(0x68, 17)))
                        .out())
                .contains("outside the 16 bytes of function 1");
    }

    @Test
    void anInvalidLocationCostsOnlyItself() throws IOException {
        Path file = edited(EXE, table -> table.putInt(0x90, 1));
        for (Run run : List.of(stackmap(file), stackmap("--json", file), Cases.readobjText(file))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("constant index 1 is outside the pool of 1");
            assertThat(run.out()).contains("18446744073709551614");
        }
    }

    @Test
    void recordsThatNoFunctionClaimsAreStillShown() throws IOException {
        Run run = stackmap(edited(EXE, table -> table.putLong(0x50, 0)));
        assertThat(run.out()).contains("records that no function claims\n  +0x4 id 1\n", "\n  +0xa id 4\n");
        assertThat(run.err()).contains("offset 0xc: the table has 4 records, but its functions claim 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exe", "macho.o", "coff.obj"})
    void otherVersionsAreRefusedByNumber(String name) throws IOException {
        Path file = edited(Cases.special(name), table -> table.put(0, (byte) 2));
        Run run = Cases.readobjText(file);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("stack map version 2 is not supported");
        assertThatThrownBy(() -> StackMaps.open(file, Lifetime.automatic())).isInstanceOf(FormatException.class);
    }

    @Test
    void anInflatedCountDoesNotSwallowTheNextTables() throws IOException {
        Run run = Cases.readobjText(edited(THREE_TABLES, table -> table.putInt(12, 9999)));
        assertThat(run.out())
                .isEqualTo(Cases.readobjText(THREE_TABLES).out().replaceFirst("Num Records: 8", "Num Records: 9999"));
        assertThat(run.err()).contains("record 9 of 9999 runs past the start of the next table");
    }

    @Test
    void damagedRelocationsEndOnlyTheirOwnFileInJson() throws IOException {
        Path object = Cases.special("elf.o");
        ElfFile elf = (ElfFile) ObjectFile.open(object, Lifetime.automatic());
        byte[] bytes = Files.readAllBytes(object);
        // The high half of the first entry's second word is its symbol.
        bytes[(int) elf.section(".rela.llvm_stackmaps").offset() + 14] = 1;
        Run run = stackmap("--json", Files.write(folder.resolve("file"), bytes), EXE);
        assertThat(run.status()).isEqualTo(1);
        assertThat(JsonTree.parse(run.out()).get(1).text("file")).isEqualTo(EXE.toString());
    }

    private Path edited(Path original, Consumer<ByteBuffer> edit) throws IOException {
        return Cases.edited(original, folder.resolve("file"), edit);
    }

    private Path cutTo(int size) throws IOException {
        ElfFile elf = (ElfFile) ObjectFile.open(EXE, Lifetime.automatic());
        int sizeField = (int) elf.header().sectionsOffset()
                + elf.section(".llvm_stackmaps").index() * 64
                + 32;
        byte[] bytes = Files.readAllBytes(EXE);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putLong(sizeField, size);
        return Files.write(folder.resolve("file"), bytes);
    }
}

package dev.objlens.stackmap;

import static dev.objlens.stackmap.Cases.stackmap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small files that would cause work out of all proportion. */
class LimitsTest {
    private static final String SECTION = ".section .llvm_stackmaps,\"a\"\n";

    @TempDir
    Path folder;

    @Test
    void tooManyTablesAreRefused() {
        ByteBuffer tables = ByteBuffer.allocate(16 * (TableScan.TABLE_LIMIT + 1));
        for (int at = 0; at < tables.capacity(); at += 16) {
            tables.put(at, (byte) 3);
        }
        assertThatThrownBy(() -> StackMaps.parse(MemorySegment.ofArray(tables.array()), ByteOrder.LITTLE_ENDIAN))
                .hasMessageContaining("offset 0x30d400: more than the limit of 200000 stack map tables");
    }

    @Test
    void tooManySectionsAreRefused() throws IOException {
        StringBuilder source = new StringBuilder();
        for (int i = 0; i < 17; i++) {
            source.append(".section .llvm_stackmaps,\"a\",@progbits,unique," + i + "\n.long 3, 0, 0, 0\n");
        }
        assertThat(stackmap(assemble(source.toString())).err()).contains("the limit of 16 stack map sections");
    }

    @Test
    void theSearchPastDamageEndsIfEveryOtherTableClaimsAllTheRest() throws IOException {
        String damaged = ".long 3, 0, 0x7fffffff, 0\n";
        String sound = ".long 3, 1, 0, 0\n.quad 0, 8, 0\n";
        Path file = assemble(SECTION + ".rept 10000\n" + damaged + sound + ".endr\n");
        List<StackMapTable> tables =
                StackMaps.salvage(ObjectFile.open(file, Lifetime.automatic())).tables();
        assertThat(tables).hasSizeBetween(64, 70);
        assertThat(tables.get(1).damage()).isNull();
        assertThat(tables.getLast().damage()).hasMessageContaining("runs past the end of the section");
    }

    @Test
    void theSearchPastDamageEndsAfterTooManyFalseHeaders() throws IOException {
        String sound = ".long 3, 1, 0, 0\n.quad 0, 8, 0\n";
        String unclaimed = ".long 3, 1, 0, 0\n.quad 0, 8, 1\n";
        Path file = assemble(SECTION + ".rept " + TableScan.TABLE_LIMIT + "\n" + unclaimed + ".endr\n" + sound);
        assertThat(StackMaps.salvage(ObjectFile.open(file, Lifetime.automatic()))
                        .tables())
                .hasSize(1);
    }

    @Test
    void faultsAfterTheFirstHundredAreOnlyCounted() throws IOException {
        String table = """
                .long 3, 1, 0, 1; .quad f, 8, 1
                .quad 1; .long 0; .short 0, 80
                .rept 40
                .short 9, 8, 0, 0; .long 0
                .short 5, 8, 0, 0; .long 0
                .endr
                .quad 0
                """;
        Path file = assemble("f: ret\n" + SECTION + table.repeat(3));
        assertThat(stackmap("--check", file).out()).hasLineCount(101).contains(": 240 faults (3 tables");
        Run shown = stackmap(file);
        assertThat(shown.out().lines().filter(line -> line.endsWith(": invalid")))
                .hasSize(240);
        assertThat(shown.err()).hasLineCount(1).contains("offset 0x38: unknown location kind 9");
    }

    @Test
    void oneLongNameForManyFunctionsIsRefused() throws IOException {
        String name = "f".repeat(100_000);
        Run run = stackmap(
                "--check",
                assemble(
                        name + ": .Lf: ret\n" + SECTION + ".long 3, 1000, 0, 0\n.rept 1000\n.quad .Lf, 8, 0\n.endr\n"));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("the names of its functions come to more than the limit");
    }

    @Test
    void foldedFunctionsShareTheirNames() throws IOException {
        StringBuilder source = new StringBuilder();
        for (int i = 0; i < 5000; i++) {
            source.append("folded" + i + ":\n");
        }
        Path file =
                assemble(source + "ret\n" + SECTION + ".long 3, 5000, 0, 0\n.rept 5000\n.quad folded0, 8, 0\n.endr\n");
        assertThat(stackmap("--function=folded4999", file).succeeded().lines())
                .filteredOn("folded0 at 0x0 in .text, frame of 8 bytes"::equals)
                .hasSize(5000);
    }

    @Test
    void aRecordOfTheLargestSizeLiesBetweenSmallOnes() throws IOException {
        String small = ".rept 3000\n.quad 1\n.long 0\n.short 0, 0, 0, 0\n.long 0\n.endr\n";
        String largest = """
                .quad 2; .long 1; .short 0, 65535
                .rept 65535
                .short 4, 8, 0, 0; .long 7
                .endr
                .long 0; .short 0, 65535
                .rept 65535
                .short 3, 0x800
                .endr
                """;
        Path file = assemble(
                "f: nop\nret\n" + SECTION + ".long 3, 1, 0, 6001\n.quad f, -2, 6001\n" + small + largest + small);
        String text = stackmap(file).succeeded();
        assertThat(text).contains("f at 0x0 in .text, frame of 18446744073709551614 bytes\n", "\n    65534: 7\n");
        assertThat(text.lines().filter("  0x0 +0x0 id 1"::equals)).hasSize(6000);
        RecordFinder finder = StackMaps.open(file, Lifetime.automatic()).finder();
        assertThat(finder.find(1)).isTrue();
        assertThat(List.of(finder.offset(65534), finder.liveOutRegister(65534), finder.liveOutSize(65534)))
                .containsExactly(7, 3, 8);
    }

    private Path assemble(String source) throws IOException {
        Path object = folder.resolve("file.o");
        Path text = Files.writeString(folder.resolve("file.s"), source);
        Run.process(Peers.tool("llvm-mc"), "-triple=x86_64-linux-gnu", "-filetype=obj", text, "-o", object)
                .succeeded();
        return object;
    }
}

package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final int ROUNDS = Integer.getInteger("objlens.mutations", 400);

    private final List<InputException> damage = new CopyOnWriteArrayList<>();
    private final SymbolizerOptions options = SymbolizerOptions.standard().withDamageListener(damage::add);

    @Test
    void aDamagedUnitCostsOnlyItsOwnLines() throws IOException {
        Case one = new Case("dwarf5");
        byte[] file = Files.readAllBytes(one.binary());
        // The first unit is main.c; its version follows its length.
        file[(int) section(file, ".debug_info").offset() + 4] = 9;
        try (Symbolizer symbolizer = Symbolizer.open(Bytes.copyOf("prog", file), options)) {
            long start = symbolizer.symbolsNamed("start").getFirst().address();
            List<Case.Expected> ofCalc = one.expected().stream()
                    .filter(expected -> expected.frames().getLast().file().endsWith("calc.c"))
                    .toList();
            Agreement.assertAgrees(symbolizer, ofCalc, false);
            assertThat(symbolizer.lookup(new long[] {start, start + 1}))
                    .containsOnly(new Lookup.Found(List.of(new Frame("start", null, 0, 0, 0, false))));
        }
        assertThat(damage)
                .extracting(Throwable::getMessage)
                .containsExactly("prog: .debug_info: offset 0x6: DWARF version 9 is not one of 2 to 5");
    }

    @Test
    void aLineProgramForVliwGivesNoLines() throws IOException {
        byte[] file = Files.readAllBytes(new Case("dwarf5").binary());
        // In version 5, maximum_operations_per_instruction is the header's fourteenth byte.
        file[(int) section(file, ".debug_line").offset() + 13] = 3;
        try (Symbolizer symbolizer = Symbolizer.open(Bytes.copyOf("prog", file), options)) {
            FrameCursor cursor = symbolizer.cursor();
            assertThat(cursor.moveTo(symbolizer.symbolsNamed("start").getFirst().address()))
                    .isTrue();
            assertThat(cursor.line()).isZero();
        }
        assertThat(damage).isNotEmpty().allSatisfy(e -> assertThat(e).hasMessageContaining("VLIW"));
    }

    @Test
    void damagedRangeHintsCostNothing() throws IOException {
        Case one = new Case("dwarf5");
        byte[] file = Files.readAllBytes(one.binary());
        ByteBuffer.wrap(file)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) section(file, ".debug_aranges").offset(), 1 << 20);
        try (Symbolizer symbolizer = Symbolizer.open(Bytes.copyOf("prog", file), options)) {
            Agreement.assertAgrees(symbolizer, one.expected(), false);
        }
    }

    @ParameterizedTest
    @Timeout(600)
    @ValueSource(
            strings = {
                "dwarf2",
                "dwarf5",
                "dwarf5-clang",
                "lto-hidden",
                "nested",
                "zlib",
                "zstd",
                "object-riscv64",
                "ppc64",
                "gc-at-zero"
            })
    void changedBytesGiveAnswersOrAMessageAndNothingElse(String name) throws IOException {
        Case one = new Case(name);
        byte[] original = Files.readAllBytes(one.binary());
        long[] addresses = one.addresses();
        List<Integer> meaningful = new ArrayList<>();
        for (int i = 1; i < original.length; i++) {
            if (original[i] != 0 || original[i - 1] != 0) {
                meaningful.add(i);
            }
        }
        Random random = new Random(name.hashCode());
        int answered = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] file = original.clone();
            for (int changes = 1 + random.nextInt(6); changes > 0; changes--) {
                int at = meaningful.get(random.nextInt(meaningful.size()));
                byte value = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
                for (int run = random.nextInt(8) == 0 ? 9 : 1; run > 0 && at < file.length; run--) {
                    file[at++] = value;
                }
            }
            try (Symbolizer symbolizer = Symbolizer.open(Bytes.copyOf("prog", file), options)) {
                FrameCursor cursor = symbolizer.cursor();
                for (long address : addresses) {
                    cursor.lookup(address);
                    cursor.declarationFile();
                    cursor.symbol();
                }
                answered++;
            } catch (InputException e) {
                damage.add(e);
            }
        }
        assertThat(answered).isGreaterThan(ROUNDS / 2);
        assertThat(damage).isNotEmpty().allSatisfy(e -> assertThat(e).hasMessageStartingWith("prog: "));
    }

    private static ElfSection section(byte[] file, String name) {
        return ElfFile.parse(Bytes.copyOf("prog", file)).section(name);
    }
}

package dev.objlens.codeview;

import static dev.objlens.codeview.Samples.INT;
import static dev.objlens.codeview.Samples.bytes;
import static dev.objlens.codeview.Samples.pointer;
import static dev.objlens.codeview.Samples.record;
import static dev.objlens.codeview.Samples.types;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DamageTest {
    @TempDir
    Path folder;

    static Stream<Arguments> secondRecords() {
        return Stream.of(
                Arguments.of(
                        Arrays.copyOf(pointer(INT), 9),
                        "offset 0x10: a type record of 12 bytes is truncated: only 9 are left"),
                Arguments.of(
                        pointer(0x1001), "offset 0x14: type index 0x1001 in record 0x1001 (LF_POINTER) leads back"),
                Arguments.of(new byte[1], "offset 0x10: a type record of 4 bytes is truncated"),
                Arguments.of(new byte[4], "offset 0x10: a type record of 2 bytes has no room"),
                Arguments.of(record(Leaf.LF_MFUNCTION, INT, INT), "offset 0x10: this LF_MFUNCTION record is truncated"),
                Arguments.of(record(Leaf.LF_ARGLIST, -1, INT), "offset 0x10: this LF_ARGLIST record is truncated"),
                Arguments.of(
                        record(Leaf.LF_FIELDLIST, Leaf.LF_STMEMBER, INT, 0x41414141),
                        "this LF_FIELDLIST record is truncated"),
                Arguments.of(
                        pointer(0x1002),
                        "offset 0x14: type index 0x1002 in record 0x1001 (LF_POINTER) is out of range: the last is 0x1001"),
                Arguments.of(
                        pointer(-5),
                        "offset 0x14: type index 0xfffffffb in record 0x1001 (LF_POINTER) is out of range"));
    }

    /** With the hashes, the damaged record passes for a duplicate, which no step of the merge needs to copy. */
    @ParameterizedTest
    @MethodSource("secondRecords")
    void damageIsNamedByObjectAndOffsetWithOrWithoutHashes(byte[] second, String message) throws IOException {
        byte[] records = bytes(4, pointer(INT), second);
        byte[] hashes = bytes(0x0133c9c5, 2 << 16, 1, 1, 1, 1);
        for (Map<String, byte[]> sections :
                List.of(Map.of(".debug$T", records), Map.of(".debug$T", records, ".debug$H", hashes))) {
            Path object = Samples.object(folder.resolve("bad.obj"), sections);
            Run run = types("merge", "-o", folder.resolve("out.pdb"), Samples.compiled(), object);
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).hasLineCount(1).contains("bad.obj: .debug$T: offset ", message);
            assertThat(folder.toFile().list()).containsExactly("bad.obj");
        }
    }

    @Test
    void aCycleIsRefusedAndAnOldOutputIsKept() throws IOException {
        Path object = Samples.object(folder.resolve("cycle.obj"), pointer(0x1001), pointer(0x1000));
        Path old = Files.writeString(folder.resolve("out.pdb"), "old");
        assertThat(types("merge", "-o", old, object).err()).contains("leads back to this record");
        assertThat(old).hasContent("old");
    }

    @Test
    void anObjectIsNeverReplacedByTheOutput() throws IOException {
        Path first = Files.copy(Samples.compiled().getFirst(), folder.resolve("first.obj"));
        assertThat(types("merge", "-o", first, Samples.compiled().getLast()).status())
                .isEqualTo(1);
        assertThat(first).hasSameBinaryContentAs(Samples.compiled().getFirst());
    }

    @Test
    void noDamageEscapesAsAnotherException() throws IOException {
        Path pdb = folder.resolve("sound.pdb");
        types("merge", "-o", pdb, Samples.compiled()).succeeded();
        Random random = new Random(9);
        int refused = 0;
        for (Path sound : List.of(Samples.compiled().get(0), Samples.compiled().get(1), pdb)) {
            byte[] original = Files.readAllBytes(sound);
            for (int round = 0; round < 100; round++) {
                byte[] damaged = Arrays.copyOf(
                        original, round % 10 == 0 ? 1 + random.nextInt(original.length) : original.length);
                for (int i = 0; i < 12; i++) {
                    int at = random.nextInt(i == 0 ? Math.min(64, damaged.length) : damaged.length);
                    damaged[at] = (byte) (round % 2 == 0 || i > 0 ? random.nextInt(256) : damaged[at]);
                }
                Path file = Files.write(folder.resolve("file"), damaged);
                refused += types("merge", "-o", folder.resolve("out.pdb"), file).status();
                types("stats", "--top=1000", file);
                types("verify", file);
            }
        }
        assertThat(refused).isBetween(30, 290);
    }
}

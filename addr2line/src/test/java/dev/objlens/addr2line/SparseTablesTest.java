package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A command's batch decodes only what its addresses need. Its answers, and those that follow it, must be the ones from whole
 * tables, which {@link HardCasesTest} compares with llvm-symbolizer's.
 */
class SparseTablesTest {
    private static final int BATCH = 100;

    static Stream<Case> cases() throws IOException {
        return Case.all();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aBatchAndWhatFollowsItGetTheAnswersOfWholeTables(Case fixture) {
        long[] all = fixture.addresses();
        Random random = new Random(1);
        // Drawing from a third of the addresses leaves the rest out of the tables, even in a small program.
        long[] asked = IntStream.range(0, BATCH)
                .mapToLong(_ -> all[random.nextInt(Math.ceilDiv(all.length, 3)) * 3])
                .toArray();
        for (Function<FrameCursor, Frame> view :
                List.<Function<FrameCursor, Frame>>of(FrameCursor::frame, SparseTablesTest::identifiedIfOutermost)) {
            try (Symbolizer whole = fixture.open();
                    Symbolizer sparse = fixture.open()) {
                Object[] answers = new Object[BATCH];
                sparse.forEach(
                        asked,
                        BATCH,
                        () -> {
                            FrameCursor cursor = sparse.cursor();
                            return index -> answers[index] = frames(cursor, asked[index], view);
                        },
                        () -> true);
                for (int i = 0; i < BATCH; i++) {
                    assertThat(answers[i]).isEqualTo(frames(whole.cursor(), asked[i], view));
                }
                FrameCursor cursor = sparse.cursor();
                for (long address : all) {
                    assertThat(frames(cursor, address, view)).isEqualTo(frames(whole.cursor(), address, view));
                }
            }
        }
    }

    @Test
    void rowsOutOfOrderGetTheAnswersOfWholeTables(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("back.s"), """
                .globl _start
                _start: .fill 0x60, 1, 0x90
                .section .debug_abbrev
                .byte 1, 0x11, 0, 0x10, 0x06, 0x11, 0x01, 0x12, 0x01, 0, 0, 0 # a unit: stmt_list, low_pc, high_pc
                .section .debug_info
                .long 28; .short 3; .long 0; .byte 8, 1; .long 0; .quad _start, _start + 0x60
                .section .debug_line
                .long 3f - 1f
                1: .short 3; .long 2f - 4f
                4: .byte 1, 1, 0, 1, 4, 0, 1, 1, 0; .asciz "back.s"; .byte 0, 0, 0, 0
                2:
                .irp offset, 0, 0x40, 0x20
                .byte 0, 9, 2; .quad _start + \\offset; .byte 1, 3, 1 # set_address, copy, advance_line
                .endr
                .byte 2, 0x40, 0, 1, 1 # advance_pc, end_sequence
                3:
                """);
        Path program = folder.resolve("back");
        Run.process(Peers.tool("gcc"), "-nostdlib", "-static", "-o", program, source)
                .succeeded();
        try (Symbolizer whole = Symbolizer.open(program);
                Symbolizer sparse = Symbolizer.open(program)) {
            long start = whole.symbolsNamed("_start").getFirst().address();
            long[] asked = LongStream.range(start, start + 0x60).toArray();
            sparse.forEach(asked, asked.length, () -> _ -> {}, () -> true);
            assertThat(frames(whole.cursor(), start, FrameCursor::frame))
                    .extracting(Frame::line)
                    .containsExactly(1);
            for (long address : asked) {
                assertThat(sparse.lookup(address)).isEqualTo(whole.lookup(address));
            }
        }
    }

    /** Asks for an identity only after the cursor has moved through the inlined frames. */
    private static Frame identifiedIfOutermost(FrameCursor cursor) {
        return cursor.isInlined() ? cursor.frame() : cursor.identifiedFrame();
    }

    private static List<Frame> frames(FrameCursor cursor, long address, Function<FrameCursor, Frame> view) {
        List<Frame> frames = new ArrayList<>();
        for (boolean more = cursor.moveTo(address); more; more = cursor.moveToCaller()) {
            frames.add(view.apply(cursor));
        }
        return frames;
    }
}

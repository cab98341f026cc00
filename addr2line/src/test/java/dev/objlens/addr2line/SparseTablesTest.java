package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A last batch decodes only what its addresses need. Its answers, and those that follow it, must be the ones from whole
 * tables, which {@link HardCasesTest} compares with llvm-symbolizer's.
 */
class SparseTablesTest {
    private static final int BATCH = 100;

    static Stream<Case> cases() throws IOException {
        return Case.all();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aLastBatchAndWhatFollowsItGetTheAnswersOfWholeTables(Case fixture) {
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

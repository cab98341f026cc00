package dev.objlens.dist.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness tells a refusal from a fault. */
class TrialTest {
    @TempDir
    Path scratch;

    @Test
    void aClearRefusalIsNoFinding() {
        assertThat(findingOf(trial -> trial.bytes().reader(0).u64())).isNull();
        assertThat(findingOf(trial -> trial.command("readobj", "-h", scratch.resolve("absent"))))
                .isNull();
    }

    @Test
    void anyOtherThrowableIsOne() {
        assertThat(findingOf(trial -> trial.input()[9]++)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void soIsOneThatEndsAnotherThread() {
        Error error = new StackOverflowError();
        assertThat(findingOf(_ -> {
                    Thread thread = Thread.ofPlatform().start(() -> {
                        throw error;
                    });
                    while (thread.isAlive()) {
                        Thread.onSpinWait();
                    }
                }))
                .isSameAs(error);
    }

    @Test
    void soIsAMessageThatHidesAFault() {
        assertThat(findingOf(_ -> {
                    throw new InputException("input", new OutOfMemoryError().toString());
                }))
                .hasMessageContaining("unclear");
        assertThat(findingOf(trial -> trial.command("readobj", "-h", scratch.resolve("out of memory"))))
                .hasMessageContaining("readobj said");
    }

    private Throwable findingOf(Consumer<Trial> action) {
        FuzzTarget target = new FuzzTarget() {
            @Override
            List<byte[]> seeds() {
                return List.of();
            }

            @Override
            void run(Trial trial) {
                action.accept(trial);
            }
        };
        return Trial.findingOf(target, new byte[1], scratch);
    }
}

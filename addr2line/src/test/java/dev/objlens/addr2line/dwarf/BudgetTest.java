package dev.objlens.addr2line.dwarf;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Bytes;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BudgetTest {
    /** What a program with no sections may spend. */
    private static final long ALL = 1L << 28;

    private static final Bytes SECTION = Bytes.copyOf("section", new byte[0]);

    private final Budget budget = new Budget(1 << 30);

    @Test
    void answersThatOverlapOnTwoThreadsLeaveNothingSpent() {
        CompletableFuture<Boolean> secondStarted = new CompletableFuture<>();
        CompletableFuture<Boolean> firstDone = new CompletableFuture<>();
        CompletableFuture<Boolean> second = budget.refunded(() -> {
            spend(ALL / 2);
            CompletableFuture<Boolean> other = CompletableFuture.supplyAsync(() -> budget.refunded(() -> {
                secondStarted.complete(true);
                return firstDone.join();
            }));
            secondStarted.join();
            return other;
        });
        firstDone.complete(true);
        second.join();
        assertUntouched();
    }

    @Test
    void anAnswerThatGoesOverCostsOnlyItself() {
        assertThatThrownBy(() -> budget.refunded(() -> spend(ALL + 1))).hasMessageContaining("overlap so much");
        assertUntouched();
    }

    private void assertUntouched() {
        spend(ALL);
        assertThatThrownBy(() -> spend(1000)).hasMessageContaining("overlap so much");
    }

    private long spend(long steps) {
        budget.spend(steps, SECTION, 0);
        return steps;
    }
}

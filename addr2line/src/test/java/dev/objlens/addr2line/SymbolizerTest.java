package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.object.Section;
import java.lang.management.ManagementFactory;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SymbolizerTest {
    private static final Case WORDS = new Case("words");

    @Test
    void aWarmCursorAllocatesNothingAndKeepsItsAnswers() {
        long[] all = WORDS.addresses();
        long[] addresses = new Random(1)
                .ints(50_000, 0, all.length)
                .mapToLong(index -> all[index])
                .toArray();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Symbolizer symbolizer = WORDS.open()) {
            long expected = symbolizer.lookup(addresses).stream()
                    .flatMap(answer -> answer instanceof Lookup.Found found ? found.frames().stream() : null)
                    .mapToLong(frame -> frame.function() != null && frame.file() != null ? frame.line() : 0)
                    .sum();
            FrameCursor cursor = symbolizer.cursor();
            assertThat(sumOfLines(cursor, addresses)).isEqualTo(expected);
            long before = threads.getCurrentThreadAllocatedBytes();
            long sum = sumOfLines(cursor, addresses);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(addresses.length);
            assertThat(sum).isEqualTo(expected);
        }
    }

    @Test
    void aMissingAnswerHasItsReason() {
        try (Symbolizer symbolizer = new Case("dwarf5").open()) {
            Symbol start = symbolizer.symbolsNamed("start").getFirst();
            assertThat(symbolizer.lookup(-1)).isEqualTo(new Lookup.Missing(Lookup.Reason.OUTSIDE_FILE));
            assertThat(symbolizer.lookup(start.address() + start.size()))
                    .isEqualTo(new Lookup.Missing(Lookup.Reason.NOT_COVERED));
        }
        try (Symbolizer symbolizer = new Case("asm-symbols").open()) {
            Symbol last = symbolizer.symbolsNamed("strong_name").getFirst();
            assertThat(symbolizer.lookup(last.address() + last.size()))
                    .isEqualTo(new Lookup.Missing(Lookup.Reason.NO_DEBUG_DATA));
        }
    }

    @Test
    void anOffsetPastItsSectionIsOutside() {
        try (Symbolizer symbolizer = new Case("object").open()) {
            Section text = symbolizer.symbolsNamed("checksum").getFirst().section();
            assertThat(symbolizer.cursor().moveTo(text, text.size() - 1)).isTrue();
            assertThat(symbolizer.cursor().moveTo(text, text.size())).isFalse();
        }
    }

    @Test
    void useAfterClosingThrowsInsteadOfCrashing() {
        Case plain = new Case("dwarf5");
        Symbolizer symbolizer = plain.open();
        symbolizer.close();
        assertThatThrownBy(() -> symbolizer.lookup(plain.addresses()[0])).isInstanceOf(IllegalStateException.class);
    }

    private static long sumOfLines(FrameCursor cursor, long[] addresses) {
        long sum = 0;
        for (long address : addresses) {
            for (boolean more = cursor.moveTo(address); more; more = cursor.moveToCaller()) {
                sum += cursor.function() != null && cursor.file() != null ? cursor.line() : 0;
            }
        }
        return sum;
    }
}

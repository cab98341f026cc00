package dev.objlens.common.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ByteSinkTest {
    @Test
    void spellsNumbersAsTheJdkDoesWhereTheyGainADigit() {
        for (long power = 1; power != 0; power *= 2) {
            assertSpelled(power - 1, power, ~power);
        }
        for (long power = 1, digits = 0; digits < 20; power *= 10, digits++) {
            assertSpelled(power - 1, power, -power);
        }
    }

    private static void assertSpelled(long... values) {
        for (long value : values) {
            assertThat(new ByteSink(0).hex(value, 1)).hasToString(Long.toHexString(value));
            assertThat(new ByteSink(0).upperHex(value, 5)).hasToString("%05X".formatted(value));
            assertThat(new ByteSink(0).decimal(value)).hasToString(Long.toString(value));
            assertThat(new ByteSink(0).unsignedDecimal(value)).hasToString(Long.toUnsignedString(value));
        }
    }
}

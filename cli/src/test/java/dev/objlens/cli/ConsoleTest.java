package dev.objlens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConsoleTest {
    /** The twelve characters with the property Bidi_Control in Unicode's PropList.txt. */
    @Test
    void charactersThatReorderTextAreNotPrinted() {
        int[] controls = {0x61c, 0x200e, 0x200f, 0x202a, 0x202b, 0x202c, 0x202d, 0x202e, 0x2066, 0x2067, 0x2068, 0x2069
        };
        assertThat(Console.printable("a" + new String(controls, 0, controls.length) + "b"))
                .isEqualTo("a" + "?".repeat(12) + "b");
    }

    @Test
    void lettersOfAnyDirectionAndJoinersArePrinted() {
        int[] letters = {0xe9, 0x5d0, 0x627, 0x200c, 0x200d, 0x4e2d, 0x1f600};
        String name = new String(letters, 0, letters.length);
        assertThat(Console.printable(name)).isEqualTo(name);
    }
}

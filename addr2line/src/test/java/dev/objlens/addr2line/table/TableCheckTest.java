package dev.objlens.addr2line.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TableCheckTest {
    @Test
    void aBuiltTableIsSound() {
        assertThat(TableCheck.isSound(table(2, 1), 10)).isTrue();
    }

    @Test
    void aScopeMustExistAndComeAfterItsParent() {
        assertThat(TableCheck.isSound(table(3, 1), 10)).isFalse();
        assertThat(TableCheck.isSound(table(2, 2), 10)).isFalse();
    }

    @Test
    void aFunctionMustLieInTheCatalog() {
        assertThat(TableCheck.isSound(table(2, 1), 9)).isFalse();
    }

    @Test
    void theHeaderMustFitTheWords() {
        long[] words = table(2, 1);
        assertThat(TableCheck.isSound(Arrays.copyOf(words, words.length - 1), 10))
                .isFalse();
        words[1] |= 1L << 62;
        assertThat(TableCheck.isSound(words, 10)).isFalse();
    }

    private static long[] table(int scopeOfRow, int parentOfSecond) {
        CodeTableBuilder builder = new CodeTableBuilder();
        builder.addScope(0, 0, 0, 0, 0, 0, 5);
        builder.addScope(4, parentOfSecond, 0, 7, 0, 0, 9);
        builder.addRow(0, 1, 0, 6, 0, 0);
        builder.addRow(4, scopeOfRow, 0, 20, 0, 0);
        return builder.build(0x1000, 16, true, null).words();
    }
}

package dev.objlens.common.macho;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.macho.ChainedFixups.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** The formats that lld does not write, with words put together from the bit fields of Apple's fixup-chains.h. */
class ChainedFixupsTest {
    private static final long BASE = 0x1_0000_0000L;
    private static final long NEXT = 3L << 51;

    @Test
    void rebases() {
        assertThat(fixups(2, 1).decode(NEXT | BASE | 0x40)).isEqualTo(new Target(null, BASE + 0x40));
        assertThat(fixups(6, 1).decode(NEXT | 0x40)).isEqualTo(new Target(null, BASE + 0x40));
        assertThat(fixups(1, 1).decode(NEXT | BASE | 0x40)).isEqualTo(new Target(null, BASE + 0x40));
        assertThat(fixups(12, 1).decode(NEXT | 0x40)).isEqualTo(new Target(null, BASE + 0x40));
        long diversity = 0xbeefL << 32;
        assertThat(fixups(1, 1).decode(1L << 63 | NEXT | diversity | 0x40)).isEqualTo(new Target(null, BASE + 0x40));
    }

    @Test
    void binds() {
        assertThat(fixups(2, 1).decode(1L << 63 | NEXT | 5 << 24 | 1)).isEqualTo(new Target("_f", 5));
        assertThat(fixups(2, 2).decode(1L << 63 | 1)).isEqualTo(new Target("_f", -9));
        assertThat(fixups(2, 3).decode(1L << 63 | 1)).isEqualTo(new Target("_f", -9));
        assertThat(fixups(9, 1).decode(1L << 62 | NEXT | 0x7fffeL << 32 | 1)).isEqualTo(new Target("_f", -2));
        assertThatThrownBy(() -> fixups(2, 1).decode(1L << 63 | 2)).hasMessageContaining("import 2 of 2");
        assertThatThrownBy(() -> fixups(3, 1).decode(0)).hasMessageContaining("format 3 is not supported");
    }

    private static ChainedFixups fixups(int pointerFormat, int importFormat) {
        ByteBuffer data = ByteBuffer.allocate(80).order(ByteOrder.LITTLE_ENDIAN);
        data.putInt(8, 32).putInt(12, 64).putInt(16, 2).putInt(20, importFormat).putInt(28, pointerFormat);
        switch (importFormat) {
            case 1 -> data.putInt(36, 1 << 9);
            case 2 -> data.putInt(40, 1 << 9).putInt(44, -9);
            default -> data.putLong(48, 1L << 32).putLong(56, -9);
        }
        data.put(65, "_f".getBytes(StandardCharsets.US_ASCII));
        return new ChainedFixups(Bytes.copyOf("fixups", data.array()), BASE, 28);
    }
}

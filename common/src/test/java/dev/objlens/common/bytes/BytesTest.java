package dev.objlens.common.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BytesTest {
    @Property(seed = "1", tries = 50)
    void aReaderAgreesWithABufferWhereverItJumps(@ForAll long seed, @ForAll boolean bigEndian) {
        Random random = new Random(seed);
        byte[] content = new byte[30_000];
        random.nextBytes(content);
        ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        ByteBuffer expected = ByteBuffer.wrap(content).order(order);
        ByteReader in = Bytes.copyOf("data", content).withOrder(order).reader(0);
        for (int step = 0; step < 2000; step++) {
            if (random.nextInt(200) == 0 || expected.remaining() < 15) {
                in.seek(expected.position(random.nextInt(content.length - 15)).position());
            }
            assertThat(new long[] {in.u8(), in.u16(), in.s32(), in.u64()})
                    .containsExactly(expected.get() & 0xff, expected.getChar(), expected.getInt(), expected.getLong());
        }
    }

    /** The examples of section 7.6 of the DWARF 5 standard, and padded numbers. */
    @ParameterizedTest
    @CsvSource({
        "02,2,2",
        "7f,127,-1",
        "8001,128,128",
        "b964,12857,-3527",
        "807f,16256,-128",
        "828080808080808080808000,2,2"
    })
    void readsLeb128(String hex, long unsigned, long signed) {
        Bytes bytes = Bytes.copyOf("data", HexFormat.of().parseHex(hex));
        assertThat(bytes.reader(0).uleb()).isEqualTo(unsigned);
        assertThat(bytes.reader(0).sleb()).isEqualTo(signed);
    }

    @Test
    void readingPastALimitNamesThePlace() {
        ByteReader in = Bytes.copyOf("file", new byte[16])
                .slice(".data", 4, 12)
                .reader(2)
                .limit(5);
        assertThatThrownBy(in::u32).hasMessage("file: .data: offset 0x2: a field of 4 bytes runs past the end");
    }

    @Property(seed = "2", tries = 2000)
    void aSinkWritesNumbersAsTheJdkDoes(@ForAll long any, @ForAll byte shift) {
        long value = any >>> shift;
        assertThat(new ByteSink()
                        .decimal(value)
                        .put(' ')
                        .unsignedDecimal(value)
                        .put(' ')
                        .hex(value, 1))
                .hasToString(value + " " + Long.toUnsignedString(value) + " " + Long.toHexString(value));
    }

    /** The largest is inflated in one go when it is asked for in advance. */
    @ParameterizedTest
    @CsvSource({"ZLIB,9,false", "ZSTD,9,true", "ZLIB,33,true"})
    void compressedBytesReadAsTheirContent(Compression compression, int mebibytes, boolean inAdvance)
            throws IOException {
        byte[] content = numbered((mebibytes << 20) + 4);
        Bytes bytes = Bytes.copyOf("data", compress(content, compression)).decompressed(compression, content.length);
        if (inAdvance) {
            bytes.prefetch(content.length);
        }
        assertThat(bytes.reader((4 << 20) - 4).u64())
                .isEqualTo(
                        ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).getLong((4 << 20) - 4));
        assertThat(Arrays.mismatch(bytes.toArray(0, content.length), content)).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"ZLIB,2", "ZSTD,2", "ZLIB,33"})
    void aStreamThatIsCutShortKeepsItsStart(Compression compression, int mebibytes) throws IOException {
        byte[] content = numbered(mebibytes << 20);
        byte[] whole = compress(content, compression);
        Bytes bytes =
                Bytes.copyOf("data", Arrays.copyOf(whole, whole.length / 2)).decompressed(compression, content.length);
        bytes.prefetch(content.length);
        assertThatThrownBy(() -> bytes.reader(content.length - 1).u8())
                .hasMessageContaining("ends before its stated size");
        assertThat(bytes.toArray(0, 5000)).isEqualTo(Arrays.copyOf(content, 5000));
    }

    @Test
    void stringsAndNumbersHaveLimits() {
        byte[] endless = new byte[17 << 20];
        Arrays.fill(endless, (byte) 0x80);
        Bytes bytes = Bytes.copyOf("data", endless);
        assertThatThrownBy(() -> bytes.string(0)).hasMessageContaining("limit of 16 MiB");
        assertThatThrownBy(() -> bytes.reader(0).skipString()).hasMessageContaining("limit of 16 MiB");
        assertThatThrownBy(() -> bytes.reader(0).uleb()).hasMessageContaining("limit of 32 bytes");
    }

    @Test
    void thePartsOfAFileShareOneLimitAndEachCountsOnce() {
        // Any file, however small, may inflate to a quarter of the heap.
        long part = Runtime.getRuntime().maxMemory() / 4;
        Bytes file = Bytes.copyOf("file", new byte[100]);
        file.slice("a", 0, 50).decompressed(Compression.ZSTD, part);
        file.slice("a again", 0, 50).decompressed(Compression.ZSTD, part);
        assertThatThrownBy(() -> file.slice("b", 1, 50).decompressed(Compression.ZSTD, part))
                .hasMessageStartingWith("file: b: offset 0x0: decompresses to more than");
    }

    /** Inflating in one go writes over its own input, which is hardest on a stream whose end does not shrink. */
    @Test
    void libdeflateTakesAStreamThatEndsInNoise() throws IOException {
        byte[] content = new byte[12 << 20];
        byte[] noise = new byte[4 << 20];
        new Random(1).nextBytes(noise);
        System.arraycopy(noise, 0, content, content.length - noise.length, noise.length);
        MemorySegment whole =
                Libdeflate.inflate(Bytes.copyOf("data", compress(content, Compression.ZLIB)), content.length);
        assertThat(whole.mismatch(MemorySegment.ofArray(content))).isEqualTo(-1);
    }

    private static byte[] numbered(int size) {
        ByteBuffer content = ByteBuffer.allocate(size);
        for (int at = 0; at < size; at += 1024) {
            content.putInt(at, at);
        }
        return content.array();
    }

    private static byte[] compress(byte[] content, Compression compression) throws IOException {
        if (compression == Compression.ZSTD) {
            return Zstd.compress(content);
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(Deflater.BEST_SPEED);
                DeflaterOutputStream out = new DeflaterOutputStream(compressed, deflater)) {
            out.write(content);
        }
        return compressed.toByteArray();
    }
}

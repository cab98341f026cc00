package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** The stored index. An input is an index without its checksums, which are added so that the reader behind them is reached. */
final class IndexTarget extends FuzzTarget {
    private static final int PAGE = 16 << 10;
    /** Those of all parts but the checksums. */
    private static final int OFFSETS_SIZE = 6 * Long.BYTES;

    private static final int FOOTER_SIZE = OFFSETS_SIZE + 2 * Long.BYTES;

    @Override
    List<byte[]> seeds() throws IOException {
        byte[] index = fixtures("index/format-1.objlens").getFirst();
        int footer = index.length - FOOTER_SIZE;
        int checksums = ByteBuffer.wrap(index).order(ByteOrder.LITTLE_ENDIAN).getInt(footer + OFFSETS_SIZE);
        return List.of(new ByteSink()
                .put(index, 0, checksums)
                .put(index, footer, OFFSETS_SIZE)
                .toByteArray());
    }

    @Override
    int quickRounds() {
        return 500;
    }

    @Override
    void run(Trial trial) throws IOException {
        if (trial.input().length < OFFSETS_SIZE) {
            return;
        }
        Path index = trial.write("input", sealed(trial.input()));
        Path binary = trial.folder().resolve("stripped");
        if (!Files.exists(binary)) {
            String indexed = Files.readString(Fixtures.path("symbolize/cases/lto-twin/libpath.so"), ISO_8859_1);
            Files.writeString(binary, indexed.replace(".debug_", ".other_"), ISO_8859_1);
        }
        // Alone, or for a stripped binary whose symbols are merged with its own.
        Path opened = Arrays.hashCode(trial.input()) % 4 == 0 ? binary : index;
        try (Symbolizer symbolizer = Symbolizer.open(opened, Binaries.OPTIONS.withIndexes(List.of(index)))) {
            Binaries.lookUp(symbolizer, 48);
        }
    }

    static byte[] sealed(byte[] input) {
        int end = input.length - OFFSETS_SIZE;
        ByteSink index = new ByteSink().put(input, 0, end);
        for (int page = 0; page < end; page += PAGE) {
            index.littleEndian(crc(input, page, Math.min(PAGE, end - page)), Integer.BYTES);
        }
        index.put(input, end, OFFSETS_SIZE).littleEndian(end, Long.BYTES);
        return index.littleEndian(crc(index.array(), end, index.size() - end), Long.BYTES)
                .toByteArray();
    }

    private static long crc(byte[] content, int offset, int length) {
        CRC32 crc = new CRC32();
        crc.update(content, offset, length);
        return crc.getValue();
    }
}

package dev.objlens.common.bytes;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** One interface over the streaming calls of the compression libraries. */
interface Decompressor {
    static Decompressor of(Compression compression) {
        return compression == Compression.ZLIB ? new Zlib() : new Zstd();
    }

    /** Advances both buffers as far as it can. */
    void decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException;

    void close();

    final class Zlib implements Decompressor {
        private final Inflater inflater = new Inflater();

        @Override
        public void decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException {
            inflater.setInput(input);
            inflater.inflate(output);
        }

        @Override
        public void close() {
            inflater.end();
        }
    }

    final class Zstd implements Decompressor {
        private final ZstdDecompressCtx context = new ZstdDecompressCtx();

        @Override
        public void decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException {
            try {
                context.decompressDirectByteBufferStream(output, input);
            } catch (ZstdException e) {
                throw new DataFormatException(e.getMessage());
            }
        }

        @Override
        public void close() {
            context.close();
        }
    }
}

package dev.objlens.profiler.perf;

import static dev.objlens.profiler.perf.Perf.RECORD_HEADER_SIZE;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.util.Expansion;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** Splits a stream into records, and unpacks the compressed ones. It holds two buffers, however long the stream. */
final class RecordStream implements AutoCloseable {
    /** Takes the record between a buffer's position and limit. Reading past that limit reports the record as damaged. */
    interface Handler {
        void accept(ByteBuffer record);
    }

    /** Fits the cache of a core, and the largest record several times. */
    private static final int BUFFER_SIZE = 256 << 10;

    /** Copies of an idle stack, as {@code --call-graph dwarf} records them, pack far better than other samples. */
    private static final int ZSTD_RATIO = 4096;

    private final String name;
    private final ReadableByteChannel in;
    private final Handler handler;
    private final Expansion expansion;
    private final @Nullable Expansion gzip;
    private final ByteBuffer buffer;

    /** All compressed records are parts of one zstd stream, and a record may start in one and end in the next. */
    private @Nullable ZstdDecompressCtx zstd;

    private ByteBuffer unpacked = ByteBuffer.allocate(0);
    private long offset;

    /** The bytes still to come of data that follows a record without being counted in its size. */
    private long toSkip;

    RecordStream(String name, ReadableByteChannel in, ByteOrder order, Handler handler, @Nullable Expansion gzip) {
        this.expansion = new Expansion("zstd", ZSTD_RATIO, gzip);
        this.gzip = gzip;
        this.name = name;
        this.in = in;
        this.handler = handler;
        this.buffer = ByteBuffer.allocateDirect(BUFFER_SIZE).order(order);
    }

    /**
     * Reads the records from the channel's position on, and returns false if they end before they should.
     *
     * @param size how many bytes they have, or -1 if they go on to the end
     */
    boolean read(long start, long size) throws IOException {
        offset = start;
        long left = size < 0 ? Long.MAX_VALUE : size;
        while (left > 0) {
            buffer.limit((int) (buffer.position() + Math.min(left, buffer.remaining())));
            int count = in.read(buffer);
            if (count < 0) {
                break;
            }
            left -= count;
            split(buffer, true);
        }
        return buffer.position() == 0 && unpacked.position() == 0 && toSkip <= 0 && (size < 0 || left == 0);
    }

    /** Returns where the next record starts. */
    long offset() {
        return offset;
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
        }
    }

    /** Hands over the whole records of a buffer that is being filled, and keeps the rest. */
    private void split(ByteBuffer bytes, boolean outer) throws IOException {
        int end = bytes.position();
        int at = 0;
        while (true) {
            if (toSkip > 0 && outer) {
                int skipped = (int) Math.min(toSkip, end - at);
                at += skipped;
                offset += skipped;
                toSkip -= skipped;
            }
            bytes.limit(end);
            if (end - at < RECORD_HEADER_SIZE) {
                break;
            }
            int size = bytes.getChar(at + 6);
            if (size < RECORD_HEADER_SIZE) {
                throw new FormatException(name, offset, "a record has a size of " + size + " bytes");
            }
            if (size > end - at) {
                break;
            }
            dispatch(bytes.position(at).limit(at + size), outer);
            at += size;
            offset += outer ? size : 0;
        }
        bytes.position(at).compact();
    }

    private void dispatch(ByteBuffer record, boolean outer) throws IOException {
        Expansion source = outer ? gzip : expansion;
        if (source != null) {
            source.addItem();
        }
        int type = Perf.type(record);
        int body = record.position() + RECORD_HEADER_SIZE;
        try {
            if (type < Perf.PERF_RECORD_HEADER_TRACING_DATA || !outer) {
                handler.accept(record);
                return;
            }
            switch (type) {
                case Perf.PERF_RECORD_COMPRESSED -> unpack(record.position(body));
                case Perf.PERF_RECORD_COMPRESSED2 ->
                    unpack(record.slice(body + Long.BYTES, (int) record.getLong(body)));
                case Perf.PERF_RECORD_HEADER_TRACING_DATA -> toSkip = Integer.toUnsignedLong(record.getInt(body));
                case Perf.PERF_RECORD_AUXTRACE -> toSkip = record.getLong(body);
                default -> handler.accept(record);
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            throw new FormatException(name, offset, "the fields of a record of type " + type + " do not fit in it");
        }
    }

    private void unpack(ByteBuffer packed) throws IOException {
        ZstdDecompressCtx context = zstd;
        if (context == null) {
            context = new ZstdDecompressCtx();
            zstd = context;
            unpacked = ByteBuffer.allocateDirect(BUFFER_SIZE).order(buffer.order());
        }
        expansion.addPacked(packed.remaining());
        boolean full;
        do {
            int before = unpacked.position();
            try {
                context.decompressDirectByteBufferStream(unpacked, packed);
            } catch (ZstdException e) {
                throw new FormatException(name, offset, "a compressed record is damaged: " + e.getMessage());
            }
            expansion.addUnpacked(unpacked.position() - before);
            full = !unpacked.hasRemaining();
            split(unpacked, false);
        } while (full || packed.hasRemaining());
    }
}

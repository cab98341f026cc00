package dev.objlens.profiler.perf;

import static dev.objlens.profiler.perf.Perf.RECORD_HEADER_SIZE;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.WorkGuard;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Splits one file or pipe into records, a step at a time, and unpacks those that {@code perf record -z} compressed. */
final class RecordStream implements AutoCloseable {
    /** Receives the records in the order of the stream. */
    interface Handler {
        /**
         * Takes the record at an offset of a block. An {@link IndexOutOfBoundsException} reports it as damaged.
         *
         * @return its time, or 0 if it has none
         */
        long accept(RecordBlock block, int at, int size);
    }

    /** A step hands on about this many bytes, so that the files of one recording can be read side by side. */
    private static final int STEP_BYTES = 256 << 10;

    /** A record takes about as long to handle as this many bytes take to unpack. */
    private static final int RECORD_COST = 256;

    private final String name;
    private final RecordInput input;
    private final BlockPool pool;
    private final Handler handler;
    private final WorkGuard unpackedWork;
    private final LongConsumer onPackedBytes;
    private @Nullable RecordBlock block;

    /** All compressed records are parts of one zstd stream, and a record may start in one and end in the next. */
    private @Nullable ZstdDecompressCtx zstd;

    private @Nullable RecordBlock unpacked;
    private long offset;
    private long latestTime;
    private long stepBytes;

    /** The bytes still to come of data that follows a record without being counted in its size. */
    private long toSkip;

    /**
     * Starts to read records.
     *
     * @param offset where they start in their file, for messages
     * @param unpackedWork bounds what compressed records unpack to
     * @param onPackedBytes hears the size of each compressed record
     */
    RecordStream(
            String name,
            long offset,
            RecordInput input,
            BlockPool pool,
            Handler handler,
            WorkGuard unpackedWork,
            LongConsumer onPackedBytes) {
        this.name = name;
        this.offset = offset;
        this.input = input;
        this.pool = pool;
        this.handler = handler;
        this.unpackedWork = unpackedWork;
        this.onPackedBytes = onPackedBytes;
    }

    /** Hands on the next few records, and returns false if there are no more. */
    boolean step() throws IOException {
        stepBytes = 0;
        if (block != null && split(block, true)) {
            return true;
        }
        RecordBlock next = input.more(block, pool);
        block = next != null ? next : block;
        return next != null;
    }

    /** Tells whether the input ended in the middle of a record. */
    boolean isCutShort() {
        return toSkip > 0 || hasRest(block) || hasRest(unpacked);
    }

    /** Returns the exception that reports a fault at the next record. */
    FormatException error(String cause) {
        return new FormatException(name, offset, cause);
    }

    String name() {
        return name;
    }

    /** Returns the time of the latest record that has one, or 0. */
    long latestTime() {
        return latestTime;
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
        }
    }

    private static boolean hasRest(@Nullable RecordBlock block) {
        return block != null && block.parsed < block.filled;
    }

    /** Hands on the whole records of a block, and returns true if it stopped early because the step is over. */
    private boolean split(RecordBlock from, boolean isOuter) {
        while (true) {
            if (isOuter && toSkip > 0) {
                int skipped = (int) Math.min(toSkip, from.filled - from.parsed);
                from.parsed += skipped;
                offset += skipped;
                toSkip -= skipped;
            }
            int at = from.parsed;
            if (from.filled - at < RECORD_HEADER_SIZE) {
                return false;
            }
            int size = from.bytes.getChar(at + 6);
            if (size < RECORD_HEADER_SIZE) {
                throw error("a record has a size of " + size + " bytes");
            }
            if (size > from.filled - at) {
                return false;
            }
            if (isOuter && stepBytes >= STEP_BYTES) {
                return true;
            }
            dispatch(from, at, size, isOuter);
            from.parsed = at + size;
            offset += isOuter ? size : 0;
            stepBytes += size;
        }
    }

    private void dispatch(RecordBlock from, int at, int size, boolean isOuter) {
        int type = from.bytes.getInt(at);
        try {
            if (!isOuter) {
                countUnpacked(size);
            } else if (type >= Perf.PERF_RECORD_HEADER_TRACING_DATA
                    && isContainer(type, Perf.slice(from.bytes, at + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE))) {
                return;
            }
            long time = handler.accept(from, at, size);
            latestTime = time != 0 ? time : latestTime;
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            throw error("the fields of a record of type " + type + " do not fit in it");
        }
    }

    /** Going over the limit ends this stream as damage does, so that the samples before that place are kept. */
    private void countUnpacked(int size) {
        try {
            unpackedWork.spend(size + RECORD_COST);
        } catch (InputException e) {
            throw error(e.messageWithout(e.file()));
        }
    }

    /** Deals with a record that holds other records or announces raw data, and returns false for any other. */
    private boolean isContainer(int type, ByteBuffer body) {
        switch (type) {
            case Perf.PERF_RECORD_COMPRESSED -> unpack(body);
            case Perf.PERF_RECORD_COMPRESSED2 -> unpack(body.slice(Long.BYTES, (int) body.getLong(0)));
            case Perf.PERF_RECORD_HEADER_TRACING_DATA -> toSkip = Integer.toUnsignedLong(body.getInt(0));
            case Perf.PERF_RECORD_AUXTRACE -> toSkip = body.getLong(0);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void unpack(ByteBuffer mapped) {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        ZstdDecompressCtx context = zstd;
        onPackedBytes.accept(mapped.remaining());
        // Native code must not read a mapped file: if that shrinks, the JVM survives only its own reads.
        ByteBuffer packed = pool.scratchCopyOf(mapped);
        boolean isFull;
        do {
            RecordBlock target = pool.withRoom(unpacked);
            unpacked = target;
            ByteBuffer room = target.bytes.duplicate().position(target.filled);
            try {
                context.decompressDirectByteBufferStream(room, packed);
            } catch (ZstdException e) {
                throw error("a compressed record is damaged: " + e.getMessage());
            }
            target.filled = room.position();
            isFull = !room.hasRemaining();
            split(target, false);
        } while (isFull || packed.hasRemaining());
    }
}

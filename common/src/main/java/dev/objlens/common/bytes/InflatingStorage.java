package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * A compressed stream, inflated off the heap only as far as it is read. One thread at a time inflates, a step at a
 * time, while the others read what is already there.
 */
final class InflatingStorage extends Storage implements Runnable {

    private static final int CHUNK_BITS = 22;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;
    private static final int STEP = 256 << 10;
    private static final int INPUT_STEP = 64 << 10;
    /** From this size on, libdeflate saves more time than loading it takes. */
    private static final long WORTH_ONE_GO = 32 << 20;

    /** How far readers still step while libdeflate runs: enough work for the JIT compiler to be done when it ends. */
    private static final long HEAD_START = 24 << 20;

    private final Bytes compressed;
    private final Compression compression;
    private final long size;

    private volatile long inflated;
    private volatile long wanted;
    private boolean stepping;
    private boolean prefetching;
    private boolean inOneGo;
    private boolean triedOneGo;
    private @Nullable RuntimeException failure;

    // These belong to the thread that is stepping.
    private @Nullable Decompressor decompressor;
    private ByteBuffer input = ByteBuffer.allocate(0);
    private long consumed;

    InflatingStorage(Bytes compressed, Compression compression, long size, Inflations inflations) {
        super(size, CHUNK_BITS, inflations);
        this.compressed = compressed;
        this.compression = compression;
        this.size = size;
        compressed.lifetime().beforeClose(this::stop);
    }

    @Override
    void copyTo(long offset, byte[] target, int targetOffset, int length) {
        if (offset + length > inflated) {
            inflateTo(offset + length);
        }
        super.copyTo(offset, target, targetOffset, length);
    }

    @Override
    MemorySegment segment(long offset, long length) {
        inflateTo(offset + length);
        MemorySegment whole = compressed.lifetime().allocate(length);
        for (long done = 0, count; done < length; done += count) {
            int within = (int) (offset + done) & (CHUNK_SIZE - 1);
            count = Math.min(length - done, CHUNK_SIZE - within);
            MemorySegment.copy(MemorySegment.ofBuffer(chunkAt(offset + done)), within, whole, done, count);
        }
        return whole;
    }

    @Override
    void prefetch(long end) {
        if (end > wanted && end - inflated > STEP) {
            startPrefetching(end);
            // No other thread will come, but libdeflate still halves the caller's wait.
            if (compressed.lifetime().resources().threads() == 1 && beginOneGo()) {
                inflateInOneGo();
            }
        }
    }

    private synchronized void startPrefetching(long end) {
        wanted = Math.max(wanted, end);
        if (!prefetching && failure == null) {
            prefetching = true;
            compressed.lifetime().resources().runAhead(this);
        }
    }

    /** Inflates what was asked for in advance. A failure is left for the reader that gets that far. */
    @Override
    public void run() {
        if (beginOneGo()) {
            inflateInOneGo();
        }
        while (isPrefetchDue()) {
            stepOrWait(wanted);
        }
    }

    /** Makes readers wait for libdeflate. Only the thread that will run it may call this, or they could wait for ever. */
    private synchronized boolean beginOneGo() {
        boolean begins = !triedOneGo && failure == null && isWorthOneGo();
        triedOneGo |= begins;
        inOneGo |= begins;
        return begins;
    }

    private synchronized boolean isPrefetchDue() {
        prefetching = inflated < wanted && failure == null;
        return prefetching;
    }

    private void inflateTo(long end) {
        while (inflated < end) {
            RuntimeException fault = stepOrWait(end);
            if (fault != null && inflated < end) {
                throw fault;
            }
        }
    }

    /** Gets closer to {@code end}, and returns the failure that prevents further steps, if there is one. */
    private @Nullable RuntimeException stepOrWait(long end) {
        synchronized (this) {
            Monitors.waitWhile(this, () -> inflated < end && (stepping || (inOneGo && end > HEAD_START)));
            if (inflated >= end || failure != null) {
                return failure;
            }
            stepping = true;
        }
        RuntimeException fault = null;
        try {
            step();
        } catch (RuntimeException e) {
            fault = e;
        } catch (InternalError e) {
            fault = compressed.unreadable();
        } catch (LinkageError e) {
            fault = new InputException(
                    InputException.Kind.UNREADABLE,
                    compressed.name(),
                    "cannot load the native library for zstd: " + e.getMessage());
        } catch (OutOfMemoryError e) {
            fault = compressed.error(consumed, "out of memory while decompressing");
        } finally {
            endStep(fault);
        }
        return fault;
    }

    private synchronized void endStep(@Nullable RuntimeException fault) {
        stepping = false;
        failure = failure == null ? fault : failure;
        notifyAll();
    }

    private void step() {
        if (decompressor == null) {
            decompressor = Decompressor.of(compression);
            input = compressed
                    .lifetime()
                    .allocate(Math.min(compressed.size(), INPUT_STEP))
                    .asByteBuffer()
                    .limit(0);
        }
        long start = inflated;
        int within = (int) start & (CHUNK_SIZE - 1);
        if (within == 0) {
            view(start, compressed.lifetime().allocate(Math.min(CHUNK_SIZE, size - start)));
        }
        ByteBuffer output = chunkAt(start).slice(within, (int) Math.min(STEP, size - start));
        while (output.hasRemaining()) {
            feed(decompressor, output);
        }
        inflated = start + output.position();
        if (inflated == size) {
            closeDecompressor();
        }
    }

    private void feed(Decompressor into, ByteBuffer output) {
        if (!input.hasRemaining()) {
            // Native code must not read a file that may shrink.
            input.clear().limit((int) Math.min(compressed.size() - consumed, input.capacity()));
            compressed.copyTo(consumed, MemorySegment.ofBuffer(input));
        }
        int inputBefore = input.position();
        int before = output.position();
        try {
            into.decompress(input, output);
        } catch (DataFormatException e) {
            throw compressed.error(
                    consumed + input.position() - inputBefore,
                    "cannot decompress: " + Objects.requireNonNullElse(e.getMessage(), "damaged data"));
        }
        consumed += input.position() - inputBefore;
        if (input.position() == inputBefore && output.position() == before) {
            throw compressed.error(consumed, "compressed data ends before its stated size of " + size + " bytes");
        }
    }

    /** libdeflate is twice as fast as zlib but cannot stop half way, so it pays when most of a stream is needed. */
    private boolean isWorthOneGo() {
        boolean fits = compression == Compression.ZLIB && size >= WORTH_ONE_GO && size < Integer.MAX_VALUE - CHUNK_SIZE;
        return fits && wanted - inflated > size / 2;
    }

    private void inflateInOneGo() {
        MemorySegment whole = null;
        try {
            whole = Libdeflate.inflate(compressed, (int) size);
        } finally {
            endOneGo(whole);
        }
    }

    private synchronized void endOneGo(@Nullable MemorySegment whole) {
        Monitors.waitWhile(this, () -> stepping);
        if (whole != null) {
            view(0, whole);
            inflated = size;
        }
        inOneGo = false;
        notifyAll();
    }

    /** An arena cannot be closed while native code is using its memory. */
    private synchronized void stop() {
        failure = new IllegalStateException(compressed.name() + " is closed");
        Monitors.waitWhile(this, () -> stepping || inOneGo);
        closeDecompressor();
    }

    private void closeDecompressor() {
        if (decompressor != null) {
            decompressor.close();
            decompressor = null;
        }
    }
}

package dev.objlens.common.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * A compressed stream, inflated off the heap only as far as it is read. One thread at a time inflates, a step at a
 * time, while the others read what is already there.
 */
final class InflatingStorage implements Storage {
    private static final long SIZE_LIMIT = 64L << 30;
    private static final int CHUNK_BITS = 22;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;
    private static final int STEP = 256 << 10;

    private final Bytes compressed;
    private final Compression compression;
    private final long size;
    private final MemorySegment[] chunks;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition stepEnded = lock.newCondition();

    private volatile long inflated;
    private volatile long wanted;
    private boolean stepping;
    private boolean prefetching;
    private @Nullable RuntimeException failure;

    // These belong to the thread that is stepping.
    private @Nullable Decompressor decompressor;
    private long consumed;

    InflatingStorage(Bytes compressed, Compression compression, long size) {
        if (size < 0 || size > SIZE_LIMIT) {
            throw compressed.error(0, "decompressed size " + Long.toUnsignedString(size) + " is over 64 GiB");
        }
        this.compressed = compressed;
        this.compression = compression;
        this.size = size;
        this.chunks = new MemorySegment[(int) (size >>> CHUNK_BITS) + 1];
        compressed.lifetime().beforeClose(this::stop);
    }

    @Override
    public void copyTo(long offset, byte[] target, int targetOffset, int length) {
        if (offset + length > inflated) {
            inflateTo(offset + length);
        }
        for (int done = 0; done < length; ) {
            long position = offset + done;
            int within = (int) position & (CHUNK_SIZE - 1);
            int count = Math.min(length - done, CHUNK_SIZE - within);
            MemorySegment chunk = chunks[(int) (position >>> CHUNK_BITS)];
            MemorySegment.copy(chunk, JAVA_BYTE, within, target, targetOffset + done, count);
            done += count;
        }
    }

    @Override
    public MemorySegment segment(long offset, long length) {
        inflateTo(offset + length);
        MemorySegment whole = compressed.lifetime().arena().allocate(length);
        byte[] buffer = new byte[(int) Math.min(length, STEP)];
        for (long done = 0; done < length; done += buffer.length) {
            int count = (int) Math.min(buffer.length, length - done);
            copyTo(offset + done, buffer, 0, count);
            MemorySegment.copy(buffer, 0, whole, JAVA_BYTE, done, count);
        }
        return whole;
    }

    @Override
    public void prefetch(long end) {
        if (end - inflated <= STEP) {
            return;
        }
        lock.lock();
        try {
            wanted = Math.max(wanted, end);
            if (!prefetching && failure == null) {
                prefetching = true;
                Thread thread = new Thread(this::inflateWanted, "objlens-inflate");
                thread.setDaemon(true);
                thread.start();
            }
        } finally {
            lock.unlock();
        }
    }

    private void inflateWanted() {
        lock.lock();
        try {
            while (inflated < wanted && failure == null) {
                stepOrWait();
            }
            prefetching = false;
        } finally {
            lock.unlock();
        }
    }

    private void inflateTo(long end) {
        lock.lock();
        try {
            while (inflated < end) {
                if (failure != null) {
                    throw failure;
                }
                stepOrWait();
            }
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Both callers loop.
    private void stepOrWait() {
        if (stepping) {
            stepEnded.awaitUninterruptibly();
            return;
        }
        stepping = true;
        lock.unlock();
        RuntimeException fault = null;
        try {
            step();
        } catch (RuntimeException e) {
            fault = e;
        } finally {
            lock.lock();
            stepping = false;
            failure = failure == null ? fault : failure;
            stepEnded.signalAll();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread steps at a time.
    private void step() {
        if (decompressor == null) {
            decompressor = Decompressor.of(compression);
        }
        int index = (int) (inflated >>> CHUNK_BITS);
        int within = (int) inflated & (CHUNK_SIZE - 1);
        if (within == 0) {
            chunks[index] = compressed.lifetime().arena().allocate(Math.min(CHUNK_SIZE, size - inflated));
        }
        ByteBuffer output =
                chunks[index].asSlice(within, Math.min(STEP, size - inflated)).asByteBuffer();
        while (output.hasRemaining()) {
            long length = Math.min(compressed.size() - consumed, CHUNK_SIZE);
            ByteBuffer input = compressed.segment().asSlice(consumed, length).asByteBuffer();
            int before = output.position();
            try {
                decompressor.decompress(input, output);
            } catch (DataFormatException e) {
                throw compressed.error(consumed + input.position(), "cannot decompress: " + e.getMessage());
            }
            consumed += input.position();
            if (input.position() == 0 && output.position() == before) {
                throw compressed.error(consumed, "compressed data ends before its stated size of " + size + " bytes");
            }
        }
        inflated = inflated + output.position();
    }

    /** An arena cannot be closed while native code is using its memory. */
    private void stop() {
        lock.lock();
        try {
            failure = new IllegalStateException(compressed.name() + " is closed");
            while (stepping) {
                stepEnded.awaitUninterruptibly();
            }
            if (decompressor != null) {
                decompressor.close();
            }
        } finally {
            lock.unlock();
        }
    }
}

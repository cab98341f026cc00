package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The memory behind {@link Bytes}, which has checked all bounds. It is copied out through buffers, each viewing one
 * chunk: a segment's own copy takes a young JVM three times the calls, and allocates.
 */
abstract class Storage {
    final Inflations inflations;

    private final int chunkBits;
    private final ByteBuffer[] chunks;

    Storage(long size, int chunkBits, Inflations inflations) {
        this.inflations = inflations;
        this.chunkBits = chunkBits;
        this.chunks = new ByteBuffer[(int) (size >>> chunkBits) + 1];
    }

    abstract MemorySegment segment(long offset, long length);

    void prefetch(long end) {}

    void release(long offset, long length) {}

    /** Makes memory the content from the start of a chunk on. */
    final void view(long offset, MemorySegment memory) {
        for (long at = 0; at < memory.byteSize(); at += 1L << chunkBits) {
            long length = Math.min(1L << chunkBits, memory.byteSize() - at);
            chunks[(int) ((offset + at) >>> chunkBits)] =
                    memory.asSlice(at, length).asByteBuffer();
        }
    }

    final ByteBuffer chunkAt(long offset) {
        return chunks[(int) (offset >>> chunkBits)];
    }

    void copyTo(long offset, byte[] target, int targetOffset, int length) {
        int chunkSize = 1 << chunkBits;
        for (int done = 0, count; done < length; done += count) {
            int within = (int) (offset + done) & (chunkSize - 1);
            count = Math.min(length - done, chunkSize - within);
            chunkAt(offset + done).get(within, target, targetOffset + done, count);
        }
    }
}

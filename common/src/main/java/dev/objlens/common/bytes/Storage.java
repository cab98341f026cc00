package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The memory behind {@link Bytes}, which has checked all bounds. It is copied out through buffers, each viewing one
 * chunk: a segment's own copy takes a young JVM three times the calls, and allocates.
 */
abstract class Storage {
    private static final int FLAT_CHUNK_BITS = 30;

    private final int chunkBits;
    private final ByteBuffer[] chunks;

    Storage(long size, int chunkBits) {
        this.chunkBits = chunkBits;
        this.chunks = new ByteBuffer[(int) (size >>> chunkBits) + 1];
    }

    /** Returns the storage of memory that is all there. */
    static Storage of(MemorySegment memory) {
        Storage storage = new Storage(memory.byteSize(), FLAT_CHUNK_BITS) {
            @Override
            MemorySegment segment(long offset, long length) {
                return memory.asSlice(offset, length);
            }

            @Override
            void release(long offset, long length) {
                // Unloading would discard what was written to a private mapping.
                if (memory.isMapped() && memory.isReadOnly()) {
                    memory.asSlice(offset, length).unload();
                }
            }
        };
        storage.view(0, memory);
        return storage;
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

package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;

/** Memory that is all there. */
final class FlatStorage extends Storage {
    private static final int CHUNK_BITS = 30;

    private final MemorySegment memory;

    FlatStorage(MemorySegment memory) {
        this(memory, new Inflations(memory.byteSize()));
    }

    FlatStorage(MemorySegment memory, Inflations inflations) {
        super(memory.byteSize(), CHUNK_BITS, inflations);
        this.memory = memory;
        view(0, memory);
    }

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
}

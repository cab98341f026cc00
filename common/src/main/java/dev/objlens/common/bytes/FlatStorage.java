package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;

/** Memory that is all there. */
final class FlatStorage extends Storage {
    private static final int CHUNK_BITS = 30;

    private final MemorySegment memory;
    private final boolean releases;

    FlatStorage(MemorySegment memory, Inflations inflations) {
        this(memory, inflations, false);
    }

    private FlatStorage(MemorySegment memory, Inflations inflations, boolean releases) {
        super(memory.byteSize(), CHUNK_BITS, inflations);
        this.memory = memory;
        this.releases = releases;
        view(0, memory);
    }

    /** Gives up no page: even a read-only segment can be the view of a private mapping that its owner wrote to. */
    static FlatStorage ofMemory(MemorySegment memory) {
        return new FlatStorage(memory, new Inflations(memory.byteSize()));
    }

    static FlatStorage ofOwnMapping(MemorySegment file) {
        return new FlatStorage(file, new Inflations(file.byteSize()), file.isMapped());
    }

    @Override
    MemorySegment segment(long offset, long length) {
        return memory.asSlice(offset, length);
    }

    @Override
    void release(long offset, long length) {
        if (releases) {
            memory.asSlice(offset, length).unload();
        }
    }
}

package dev.objlens.common.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** The memory behind {@link Bytes}, which has checked all bounds. */
interface Storage {
    void copyTo(long offset, byte[] target, int targetOffset, int length);

    MemorySegment segment(long offset, long length);

    default void prefetch(long end) {}

    /** Memory that is all there. */
    record Flat(MemorySegment memory) implements Storage {
        @Override
        public void copyTo(long offset, byte[] target, int targetOffset, int length) {
            MemorySegment.copy(memory, JAVA_BYTE, offset, target, targetOffset, length);
        }

        @Override
        public MemorySegment segment(long offset, long length) {
            return memory.asSlice(offset, length);
        }
    }
}

package dev.objlens.common.bytes;

import java.lang.foreign.MemorySegment;

/** Other storage, with a meter whose offsets count from an origin in it. */
final class MeteredStorage extends Storage {
    private final Storage inner;
    private final long origin;
    private final Meter meter;

    MeteredStorage(Storage inner, long origin, Meter meter) {
        super(0, 0, inner.inflations);
        this.inner = inner;
        this.origin = origin;
        this.meter = meter;
    }

    @Override
    void copyTo(long offset, byte[] target, int targetOffset, int length) {
        meter.reading(offset - origin, length);
        inner.copyTo(offset, target, targetOffset, length);
    }

    @Override
    MemorySegment segment(long offset, long length) {
        return inner.segment(offset, length);
    }

    @Override
    void prefetch(long end) {
        inner.prefetch(end);
    }

    @Override
    void release(long offset, long length) {
        inner.release(offset, length);
    }
}

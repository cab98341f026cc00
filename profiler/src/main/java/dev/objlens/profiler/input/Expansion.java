package dev.objlens.profiler.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Watches how much a compressed stream unpacks to, so that a small file cannot stand for hours of work. */
public final class Expansion {
    private static final long FREE_BYTES = 32 << 20;

    private final String format;
    private final int ratio;
    private final Expansion outermost;
    private long packed;
    private long unpacked;

    /** A stream within another is measured against the bytes of the outer one. */
    public Expansion(String format, int ratio, @Nullable Expansion outer) {
        this.format = format;
        this.ratio = ratio;
        this.outermost = outer == null ? this : outer;
    }

    public void addPacked(long bytes) {
        packed += bytes;
    }

    public void addUnpacked(long bytes) throws IOException {
        unpacked += bytes;
        if (unpacked > FREE_BYTES + ratio * outermost.packed) {
            throw new IOException("the " + format + " data unpacks to over the limit of " + ratio + " times its size");
        }
    }
}

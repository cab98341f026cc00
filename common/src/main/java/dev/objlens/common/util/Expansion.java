package dev.objlens.common.util;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Watches how much a compressed stream unpacks to, so that a small file cannot stand for hours of work. */
public final class Expansion {
    private static final long FREE_BYTES = 32 << 20;
    private static final long FREE_ITEMS = 1 << 20;

    /** The time of a real sample alone takes more than a byte. */
    private static final int ITEMS_PER_BYTE = 8;

    private final String format;
    private final int ratio;
    private final Expansion outermost;
    private long packed;
    private long unpacked;
    private long items;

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
            throw overLimit(ratio + " times its size");
        }
    }

    /** Counts a line or a record. Short ones take far more time than their bytes tell. */
    public void addItem() throws IOException {
        if (++items > FREE_ITEMS + ITEMS_PER_BYTE * outermost.packed) {
            throw overLimit(ITEMS_PER_BYTE + " lines or records for each byte");
        }
    }

    private IOException overLimit(String limit) {
        return new IOException("the " + format + " data unpacks to over the limit of " + limit);
    }
}

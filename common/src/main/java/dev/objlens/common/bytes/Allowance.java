package dev.objlens.common.bytes;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the work and memory that tables can cause by pointing at the same bytes again and again, as a thousand entries
 * do that all have one long name. Threads may share it.
 */
public final class Allowance {
    private static final long FOR_ANY_SIZE = 16 << 20;
    private static final int TIMES_THE_SIZE = 8;

    private final Bytes source;
    private final String what;
    private final AtomicLong left;

    /** Takes the bytes whose size sets the bound, and what is being read from them, such as "section names". */
    public Allowance(Bytes source, String what) {
        this.source = source;
        this.what = what;
        this.left = new AtomicLong(FOR_ANY_SIZE + TIMES_THE_SIZE * source.size());
    }

    /** Counts bytes that were read or kept, and throws from the moment that they are too many. */
    public void spend(long bytes) {
        if (left.addAndGet(-bytes) < 0) {
            throw new InputException(
                    source.name(), what + " come to more than the limit of 16 MiB and 8 times its size");
        }
    }

    /** Counts a string, and returns it. */
    public String spend(String text) {
        spend(text.length());
        return text;
    }
}

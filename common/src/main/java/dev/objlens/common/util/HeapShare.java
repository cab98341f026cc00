package dev.objlens.common.util;

import dev.objlens.common.bytes.InputException;

/**
 * The memory that the tables made from one input may take, so that an input which asks for more is refused while there
 * is still room to say so. It belongs to one thread.
 */
public final class HeapShare {
    private final Object input;
    private final long total;
    private long used;

    public HeapShare(Object input, long bytes) {
        this.input = input;
        this.total = bytes;
    }

    /** The rest of the heap is for debug data and for what is short-lived. */
    public static HeapShare half(Object input) {
        return new HeapShare(input, ofHeap(2));
    }

    public static long ofHeap(int divisor) {
        return Runtime.getRuntime().maxMemory() / divisor;
    }

    /** Counts an estimate of some bytes, and tells whether all still fit. */
    public boolean tryTake(long bytes) {
        used += bytes;
        return used <= total;
    }

    /** Like {@link #tryTake}, but throws. The purpose is a plural such as "distinct stacks". */
    public void take(long bytes, String purpose) {
        if (!tryTake(bytes)) {
            throw refusal("its " + purpose + " go past their limit of " + Math.ceilDiv(total, 1 << 20)
                    + " MiB, a share of the heap; raise it with OBJLENS_JAVA_OPTS=-Xmx...");
        }
    }

    public void giveBack(long bytes) {
        used -= bytes;
    }

    /** Returns the exception for a fixed limit that the input has gone past. */
    public InputException refusal(String cause) {
        return new InputException(input, cause);
    }
}

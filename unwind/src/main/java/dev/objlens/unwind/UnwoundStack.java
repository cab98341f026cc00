package dev.objlens.unwind;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;

/** The frames of a walk, innermost first. It belongs to its {@link Unwinder}, whose next walk overwrites it. */
public final class UnwoundStack {
    private static final int INITIAL_CAPACITY = 256;

    long[] addresses = new long[INITIAL_CAPACITY];
    boolean[] isReturn = new boolean[INITIAL_CAPACITY];
    final BitSet trampolines = new BitSet();
    int depth;
    WalkEnd end = WalkEnd.COMPLETE;

    UnwoundStack() {}

    /** Returns the number of frames, which is at least 1. */
    public int depth() {
        return depth;
    }

    /** Returns a frame's process address, without any pointer authentication signature. */
    public long address(int frame) {
        return addresses[Objects.checkIndex(frame, depth)];
    }

    /**
     * Tells whether a frame's address follows a call. The other frames are the innermost, a signal trampoline, and the
     * code that a signal interrupted.
     */
    public boolean isReturnAddress(int frame) {
        return isReturn[Objects.checkIndex(frame, depth)];
    }

    /** Tells whether a frame is the code to which a signal handler returns. */
    public boolean isSignalTrampoline(int frame) {
        return trampolines.get(Objects.checkIndex(frame, depth));
    }

    /** Returns the address to symbolize: a return address less one, which lies in the call; any other as it is. */
    public long lookupAddress(int frame) {
        return address(frame) - (isReturn[frame] ? 1 : 0);
    }

    /** Copies each frame's {@link #address} and {@link #isReturnAddress} to two arrays, from an index on. */
    public void copyTo(long[] targetAddresses, boolean[] targetIsReturn, int start) {
        System.arraycopy(addresses, 0, targetAddresses, start, depth);
        System.arraycopy(isReturn, 0, targetIsReturn, start, depth);
    }

    /** Returns why the walk ended. */
    public WalkEnd end() {
        return end;
    }

    void push(long address, boolean isExact) {
        if (depth == addresses.length) {
            grow();
        }
        addresses[depth] = address;
        isReturn[depth++] = !isExact;
    }

    private void grow() {
        addresses = Arrays.copyOf(addresses, 2 * addresses.length);
        isReturn = Arrays.copyOf(isReturn, addresses.length);
    }
}

package dev.objlens.common.util;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of an array at a time. The interpreter is slow at this, so it is for loops that run long. */
public final class Words {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private Words() {}

    public static long littleEndian(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    /** Returns the first byte whose top bit is set. The JVM's first compiler would call numberOfTrailingZeros. */
    public static int firstMarked(long topBits) {
        return (int) ((((topBits ^ (topBits - 1)) & EACH_BYTE) * EACH_BYTE) >>> 56) - 1;
    }
}

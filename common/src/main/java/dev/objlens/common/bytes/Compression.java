package dev.objlens.common.bytes;

import java.nio.ByteOrder;

/** The ways in which a section can be compressed. */
public enum Compression {
    ZLIB,
    ZSTD;

    private static final int ZDEBUG_MAGIC = 0x5a4c4942;
    private static final int ZDEBUG_HEADER_SIZE = 12;

    /** Returns the contents of a GNU-style "zdebug" section, which without the mark "ZLIB" are stored as they are. */
    public static Bytes unwrapZdebug(Bytes stored) {
        ByteReader in = stored.withOrder(ByteOrder.BIG_ENDIAN).reader(0);
        if (stored.size() < ZDEBUG_HEADER_SIZE || in.s32() != ZDEBUG_MAGIC) {
            return stored;
        }
        return stored.slice("compressed data", ZDEBUG_HEADER_SIZE, stored.size() - ZDEBUG_HEADER_SIZE)
                .withName(stored.name())
                .decompressed(ZLIB, in.u64());
    }
}

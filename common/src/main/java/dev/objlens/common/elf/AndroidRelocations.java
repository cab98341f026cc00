package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Expands Android's packed relocations ("APS2"), in which a group of entries states its common fields once. */
final class AndroidRelocations {
    private static final int MAGIC = 0x41505332;
    /** A group can state any number of entries in a few bytes. */
    private static final int COUNT_LIMIT = 1 << 24;

    private static final int GROUPED_BY_INFO = 1;
    private static final int GROUPED_BY_OFFSET_DELTA = 2;
    private static final int GROUPED_BY_ADDEND = 4;
    private static final int GROUP_HAS_ADDEND = 8;

    private AndroidRelocations() {}

    /** Returns the same relocations as an ordinary REL or RELA table. */
    static Bytes unpack(Bytes packed, int word, boolean hasAddends) {
        ByteReader in = packed.withOrder(ByteOrder.BIG_ENDIAN).reader(0);
        if (in.s32() != MAGIC) {
            throw packed.error(0, "packed relocations do not start with APS2");
        }
        long left = in.sleb();
        if (left < 0 || left > COUNT_LIMIT) {
            throw packed.error(4, "more than the limit of " + COUNT_LIMIT + " packed relocations");
        }
        ByteBuffer out =
                ByteBuffer.allocate((int) left * word * (hasAddends ? 3 : 2)).order(packed.order());
        long offset = in.sleb();
        long addend = 0;
        while (left > 0) {
            long count = in.sleb();
            if (count < 0 || count > left) {
                throw in.error("a group of " + count + " relocations, where " + left + " are left");
            }
            left -= count;
            long flags = in.sleb();
            boolean sameDelta = (flags & GROUPED_BY_OFFSET_DELTA) != 0;
            boolean sameInfo = (flags & GROUPED_BY_INFO) != 0;
            boolean sameAddend = (flags & GROUPED_BY_ADDEND) != 0;
            boolean anyAddend = (flags & GROUP_HAS_ADDEND) != 0;
            long delta = sameDelta ? in.sleb() : 0;
            long info = sameInfo ? in.sleb() : 0;
            addend = !anyAddend ? 0 : sameAddend ? addend + in.sleb() : addend;
            for (long i = 0; i < count; i++) {
                offset += sameDelta ? delta : in.sleb();
                put(out, word, offset);
                put(out, word, sameInfo ? info : in.sleb());
                addend += anyAddend && !sameAddend ? in.sleb() : 0;
                if (hasAddends) {
                    put(out, word, addend);
                }
            }
        }
        return Bytes.wrap(packed.name(), MemorySegment.ofBuffer(out.flip()), packed.lifetime())
                .withOrder(packed.order());
    }

    private static void put(ByteBuffer out, int word, long value) {
        if (word == Long.BYTES) {
            out.putLong(value);
        } else {
            out.putInt((int) value);
        }
    }
}

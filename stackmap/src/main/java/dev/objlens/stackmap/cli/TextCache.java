package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.stackmap.StackMapRecord;
import java.util.Arrays;

/**
 * Remembers the text of recent locations and live-outs, since a table names the same few registers and slots over and
 * over. It serves one thread and one table, because a constant's index means something else in the next.
 */
final class TextCache {
    private static final int SLOT_BITS = 11;
    private static final int SLOT_SIZE = 64;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
    /** The top bits of a location's key are its kind, which is at most 5. */
    private static final long LIVE_OUT_KEY = 6L << 61;

    /** Spells the parts of a record, in a way that does not depend on their place in it. */
    interface Spelling {
        void location(StackMapRecord record, int location, ByteSink text, Faults faults);

        void liveOut(int register, int size, ByteSink text);
    }

    private final Spelling spelling;
    private final long[] keys;
    private final byte[] texts;
    private final byte[] lengths;
    private final int shift;

    TextCache(int recordCount, Spelling spelling) {
        int bits = Math.min(SLOT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(recordCount) + 2);
        this.spelling = spelling;
        this.keys = new long[1 << bits];
        this.texts = new byte[SLOT_SIZE << bits];
        this.lengths = new byte[1 << bits];
        this.shift = Long.SIZE - bits;
        Arrays.fill(keys, StackMapRecord.NO_KEY);
    }

    ByteSink putLocation(StackMapRecord record, int location, ByteSink text, Faults faults) {
        long key = record.locationKey(location);
        int slot = slot(key);
        if (keys[slot] == key && key != StackMapRecord.NO_KEY) {
            return recall(slot, text);
        }
        int start = text.size();
        spelling.location(record, location, text, faults);
        return remember(key, text, start);
    }

    ByteSink putLiveOut(StackMapRecord record, int liveOut, ByteSink text) {
        int register = record.liveOutRegister(liveOut);
        int size = record.liveOutSize(liveOut);
        long key = LIVE_OUT_KEY | (long) register << 8 | size;
        int slot = slot(key);
        if (keys[slot] == key) {
            return recall(slot, text);
        }
        int start = text.size();
        spelling.liveOut(register, size, text);
        return remember(key, text, start);
    }

    /** Copying a whole slot and dropping the excess is faster than a copy whose length the processor cannot predict. */
    private ByteSink recall(int slot, ByteSink text) {
        int end = text.size() + lengths[slot];
        text.put(texts, slot * SLOT_SIZE, SLOT_SIZE).truncate(end);
        return text;
    }

    private ByteSink remember(long key, ByteSink text, int start) {
        int length = text.size() - start;
        if (length <= SLOT_SIZE) {
            int slot = slot(key);
            keys[slot] = key;
            lengths[slot] = (byte) length;
            System.arraycopy(text.array(), start, texts, slot * SLOT_SIZE, length);
        }
        return text;
    }

    private int slot(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> shift);
    }
}

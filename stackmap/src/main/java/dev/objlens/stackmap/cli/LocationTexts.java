package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.stackmap.StackMapRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Remembers the text of recent locations, since a table names the same few registers and slots over and over. */
final class LocationTexts {
    private static final int SLOT_BITS = 11;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** Spells a location in a way that does not depend on its place in the record. */
    interface Spelling {
        void put(StackMapRecord record, int location, ByteSink text, Faults faults);
    }

    private final Spelling spelling;
    private final long[] keys;
    private final byte[] @Nullable [] texts;
    private final int shift;

    /** Serves one thread and one table, because a constant's index means something else in the next. */
    LocationTexts(int recordCount, Spelling spelling) {
        int bits = Math.min(SLOT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(recordCount) + 2);
        this.spelling = spelling;
        this.keys = new long[1 << bits];
        this.texts = new byte[1 << bits][];
        this.shift = Long.SIZE - bits;
    }

    ByteSink put(StackMapRecord record, int location, ByteSink text, Faults faults) {
        long key = record.locationKey(location);
        int slot = (int) ((key * GOLDEN_RATIO) >>> shift);
        byte[] known = texts[slot];
        if (known != null && keys[slot] == key) {
            return text.put(known);
        }
        int start = text.size();
        spelling.put(record, location, text, faults);
        if (key != StackMapRecord.NO_KEY) {
            keys[slot] = key;
            texts[slot] = Arrays.copyOfRange(text.array(), start, text.size());
        }
        return text;
    }
}

package dev.objlens.codeview;

import dev.objlens.common.bytes.Bytes;

/** Brings whole records into an array, through a window that stays in the processor's cache. For one thread. */
final class RecordWindow {
    final byte[] data;

    private final int readAhead;
    private long start;
    private int filled;

    RecordWindow(int readAhead) {
        this.readAhead = readAhead;
        this.data = new byte[Math.max(readAhead, Records.LARGEST) + Records.SLACK];
    }

    /** Forgets what the window holds: before other bytes are read, or to see the original of an edited record. */
    void clear() {
        filled = 0;
    }

    /** Returns where in {@link #data} the record at an offset lies. */
    int load(Bytes records, long offset) {
        long at = offset - start;
        if (at >= 0 && at + Records.HEADER <= filled) {
            int size = Records.size(data, (int) at);
            if (size >= Records.HEADER && at + size <= filled) {
                return (int) at;
            }
        }
        refill(records, offset);
        return 0;
    }

    private void refill(Bytes records, long offset) {
        long left = records.size() - offset;
        start = offset;
        filled = (int) Math.min(readAhead, left);
        records.copyTo(offset, data, 0, filled);
        int size = left < 2 ? Records.HEADER : Records.size(data, 0);
        if (size < Records.HEADER) {
            throw records.error(offset, "a type record of " + size + " bytes has no room for its kind");
        }
        if (size > left) {
            throw records.error(offset, "a type record of " + size + " bytes is truncated: only " + left + " are left");
        }
        if (size > filled) {
            records.copyTo(offset, data, 0, size);
            filled = size;
        }
    }
}

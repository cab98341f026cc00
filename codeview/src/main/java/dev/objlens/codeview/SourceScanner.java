package dev.objlens.codeview;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.FormatException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** Goes through one source after another, validating each record and getting its hash. For one thread. */
final class SourceScanner {
    static final long[] NO_HASHES = {};

    private static final int READ_AHEAD = 128 << 10;
    private static final int STEP = 2 << 10;
    private static final int DONE = -1;

    private final RecordWindow window = new RecordWindow(READ_AHEAD);
    private final IndexFields fields = new IndexFields();
    private final RecordHash recordHash;
    private final long[] named = new long[Records.LARGEST / Integer.BYTES];
    /** The records that wait for the hash of a later one. */
    private final BitSet waiting = new BitSet();

    private int[] offsets = new int[1024];
    private int[] headers = new int[1024];
    private long[] hashes = new long[1024];
    private int count;
    private boolean namesLater;

    SourceScanner(RecordHash recordHash) {
        this.recordHash = recordHash;
    }

    int count() {
        return count;
    }

    /** Returns each record's offset, valid up to {@link #count} and until the next source. */
    int[] offsets() {
        return offsets;
    }

    /** Returns each record's first word, which is its length and kind, valid as long as the offsets. */
    int[] headers() {
        return headers;
    }

    /** Returns each record's hash, valid up to {@link #count} and until the next source. */
    long[] hashes() {
        return hashes;
    }

    /** Validates an object's records, and takes their hashes from its section if it has one for each. */
    boolean take(TypeSource source, Bytes precomputed) {
        int expected = PrecomputedHashes.count(precomputed);
        begin();
        namesLater = false;
        for (int offset = (int) source.start(); offset < source.records().size(); ) {
            offset = validateSome(source.records(), offset);
        }
        // Only hashing tells a later record from a cycle or an index out of range.
        if (namesLater) {
            return false;
        }
        if (count == expected) {
            PrecomputedHashes.copy(precomputed, hashes);
        }
        return count == expected;
    }

    /** Validates and hashes a source's records. */
    void compute(TypeSource source, long[] baseHashes) {
        begin();
        int offset = (int) source.start();
        while (offset < source.records().size()) {
            offset = hashSome(source, baseHashes, offset);
        }
        for (int record = waiting.nextSetBit(0); record >= 0; record = waiting.nextSetBit(record + 1)) {
            hashAfterWhatItNames(source, baseHashes, record);
        }
    }

    private void begin() {
        count = 0;
        waiting.clear();
        window.clear();
    }

    /** Short loops are compiled once, as methods, rather than again in the middle of a long run. */
    private int validateSome(Bytes records, int start) {
        int end = (int) Math.min(records.size(), (long) start + STEP);
        int offset = start;
        while (offset < end) {
            offset += note(offset, open(records, offset));
            namesLater |= fields.highestIndex() >= Leaf.FIRST_INDEX + count - 1;
        }
        return offset;
    }

    private int hashSome(TypeSource source, long[] baseHashes, int start) {
        int end = (int) Math.min(source.records().size(), (long) start + STEP);
        int offset = start;
        while (offset < end) {
            offset += hashNext(source, baseHashes, offset);
        }
        return offset;
    }

    private int hashNext(TypeSource source, long[] baseHashes, int offset) {
        int record = open(source.records(), offset);
        int number = count;
        int size = note(offset, record);
        if (tryToHash(source, baseHashes, number, record, number) != DONE) {
            waiting.set(number);
        }
        return size;
    }

    private int open(Bytes records, int offset) {
        int record = window.load(records, offset);
        if (!fields.find(window.data, record)) {
            String kind = Leaf.name(Records.kind(window.data, record));
            throw records.error(offset, "this " + kind + " record is truncated: its fields run past its end");
        }
        return record;
    }

    /** Counts a record, and returns its size. */
    private int note(int offset, int record) {
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, count + count / 2);
            headers = Arrays.copyOf(headers, offsets.length);
            hashes = Arrays.copyOf(hashes, offsets.length);
        }
        headers[count] = Records.s32(window.data, record);
        offsets[count++] = offset;
        return Records.size(window.data, record);
    }

    /** Hashes the open record, or returns the first field that names one with no hash yet. */
    private int tryToHash(TypeSource source, long[] baseHashes, int number, int record, int seen) {
        for (int i = 0; i < fields.count(); i++) {
            int target = target(source, i);
            if (target < 0
                    ? ~target >= baseHashes.length
                    : target >= seen || (!waiting.isEmpty() && waiting.get(target))) {
                return i;
            }
            named[i] = target < 0 ? baseHashes[~target] : hashes[target];
        }
        hashes[number] = recordHash.of(window.data, record, fields, named);
        return DONE;
    }

    /** MASM and incremental linkers write records that name later ones. */
    private void hashAfterWhatItNames(TypeSource source, long[] baseHashes, int first) {
        SequencedSet<Integer> path = new LinkedHashSet<>(List.of(first));
        while (!path.isEmpty()) {
            int number = path.getLast();
            int record = open(source.records(), offsets[number]);
            int field = tryToHash(source, baseHashes, number, record, count);
            if (field == DONE) {
                waiting.clear(number);
                path.removeLast();
                continue;
            }
            int target = target(source, field);
            if (target < 0 || target >= count) {
                int end = target < 0 ? Leaf.FIRST_INDEX + baseHashes.length : source.indexOf(count);
                throw fault(
                        source,
                        number,
                        record,
                        field,
                        "is out of range: the last is 0x" + Integer.toHexString(end - 1));
            }
            if (!path.add(target)) {
                throw fault(source, number, record, field, "leads back to this record");
            }
        }
    }

    private int target(TypeSource source, int field) {
        return source.resolve(Records.s32(window.data, fields.place(field)), fields.namesId(field));
    }

    private FormatException fault(TypeSource source, int number, int record, int field, String cause) {
        int place = fields.place(field);
        return source.records()
                .error(
                        (long) offsets[number] + place - record,
                        "type index 0x" + Integer.toHexString(Records.s32(window.data, place)) + " in record 0x"
                                + Integer.toHexString(source.indexOf(number)) + " ("
                                + Leaf.name(Records.kind(window.data, record)) + ") " + cause);
    }
}

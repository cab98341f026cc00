package dev.objlens.stackmap;

import java.util.List;

/** An immutable hash table from an instruction's address to its records. */
final class AddressIndex {
    static final int NONE = -1;

    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** What a lookup needs of a record lies side by side, so that it costs one cache miss. */
    private static final int ENTRY_LONGS = 3;

    private final StackMapTable[] tables;
    private final long[] entries;
    /** Each bucket's first entry plus one. Chains, unlike probing, stay cheap when many records share an address. */
    private final int[] buckets;

    private final int shift;
    private int largestRecord;

    AddressIndex(List<StackMapTable> tableList) {
        this.tables = tableList.toArray(new StackMapTable[0]);
        long records = 0;
        for (StackMapTable table : tables) {
            records += table.recordCount();
            largestRecord = Math.max(largestRecord, table.layout().largestRecord);
        }
        this.entries = new long[Math.toIntExact(records * ENTRY_LONGS)];
        this.shift = Long.numberOfLeadingZeros(records | 1) - 1;
        this.buckets = new int[1 << (Long.SIZE - shift)];
        int end = 0;
        for (int table = 0; table < tables.length; table++) {
            end = addEntries(table, end);
        }
        // Going backwards leaves the records of one address in the section's order.
        for (int entry = end - ENTRY_LONGS; entry >= 0; entry -= ENTRY_LONGS) {
            int bucket = bucket(entries[entry]);
            entries[entry + 1] |= buckets[bucket];
            buckets[bucket] = entry + 1;
        }
    }

    int largestRecord() {
        return largestRecord;
    }

    int first(long address) {
        return match(buckets[bucket(address)] - 1, address);
    }

    int next(int entry) {
        return match(chained(entry), entries[entry]);
    }

    StackMapTable table(int entry) {
        return tables[(int) (entries[entry + 1] >>> 32)];
    }

    int function(int entry) {
        return (int) (entries[entry + 2] >>> 32);
    }

    int recordOffset(int entry) {
        return (int) entries[entry + 2];
    }

    private int addEntries(int tableIndex, int firstEntry) {
        StackMapTable table = tables[tableIndex];
        RecordCursor record = table.records();
        int entry = firstEntry;
        for (int function = 0; function < table.functionCount(); function++) {
            long address = table.address(function);
            for (int left = table.firstRecord(function + 1) - table.firstRecord(function); left > 0; left--) {
                if (record.next() && address != StackMapFunction.UNKNOWN) {
                    entries[entry++] = address + record.instructionOffset();
                    entries[entry++] = (long) tableIndex << 32;
                    entries[entry++] = (long) function << 32 | record.position();
                }
            }
        }
        return entry;
    }

    private int match(int from, long address) {
        int entry = from;
        while (entry != NONE && entries[entry] != address) {
            entry = chained(entry);
        }
        return entry;
    }

    private int chained(int entry) {
        return (int) entries[entry + 1] - 1;
    }

    private int bucket(long address) {
        return (int) ((address * GOLDEN_RATIO) >>> shift);
    }
}

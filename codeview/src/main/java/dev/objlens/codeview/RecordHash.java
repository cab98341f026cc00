package dev.objlens.codeview;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.objlens.common.hash.Blake3;

/**
 * Hashes a record together with all that it names, so that equal hashes mean equal types in any two objects. For one
 * thread.
 *
 * <p>The global hash of {@code .debug$H} is BLAKE3, which costs many times what the rest of a merge does. So a quick
 * hash of the same content comes first. It is the answer where no hash needs to match a precomputed one, and otherwise
 * the key under which a global hash is remembered: most records are duplicates.
 */
final class RecordHash {
    private static final Hasher64 QUICK = Hashing.komihash5_0();
    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;
    private static final int MOST_REMEMBERED = 1 << 18;
    /** Stands in for an index; it cannot be mistaken for a built-in type. */
    private static final int ANY_INDEX = -1;

    /** A near pointer in the high half of a byte of an LF_VTSHAPE. */
    private static final byte NEAR_SLOT = 0x50;

    private final boolean global;
    private final boolean asClang;
    private final Blake3 blake3 = new Blake3();
    /** Pairs of a quick hash and its global hash. */
    private final long[] remembered;

    private final byte[] expanded;

    RecordHash(boolean global, long inputBytes) {
        this(global, false, inputBytes);
    }

    private RecordHash(boolean global, boolean asClang, long inputBytes) {
        this.global = global;
        this.asClang = asClang;
        this.remembered =
                new long[global ? 2 * Math.clamp(Long.highestOneBit(inputBytes / 256), 1, MOST_REMEMBERED) : 0];
        this.expanded = new byte[global ? 2 * Records.LARGEST : 0];
    }

    /** Gives the global hashes that clang stores, which are a linker's except where {@link #restoreLastSlot} acts. */
    static RecordHash asClang(long inputBytes) {
        return new RecordHash(true, true, inputBytes);
    }

    /**
     * Hashes a record, and overwrites its index fields.
     *
     * @param named the hash of the record that each of the fields names
     */
    long of(byte[] data, int record, IndexFields fields, long[] named) {
        long references = 0;
        for (int i = 0; i < fields.count(); i++) {
            Records.put32(data, fields.place(i), ANY_INDEX);
            references = (Long.rotateLeft(references, 29) ^ named[i]) * ODD_MULTIPLIER;
        }
        long quick =
                QUICK.hashLongLongToLong(QUICK.hashBytesToLong(data, record, Records.size(data, record)), references);
        if (!global) {
            return quick;
        }
        int slot = (int) quick & (remembered.length - 2);
        if (remembered[slot] != quick || quick == 0) {
            remembered[slot] = quick;
            remembered[slot + 1] = globalHash(data, record, fields, named);
        }
        return remembered[slot + 1];
    }

    /** Hashes the record with each index replaced by the eight bytes of the hash of what it names. */
    private long globalHash(byte[] data, int record, IndexFields fields, long[] named) {
        int from = record;
        int size = 0;
        for (int i = 0; i < fields.count(); i++) {
            int place = fields.place(i);
            System.arraycopy(data, from, expanded, size, place - from);
            size += place - from;
            Records.put32(expanded, size, (int) named[i]);
            Records.put32(expanded, size + Integer.BYTES, (int) (named[i] >>> 32));
            size += Long.BYTES;
            from = place + Integer.BYTES;
        }
        int rest = record + Records.size(data, record) - from;
        System.arraycopy(data, from, expanded, size, rest);
        if (asClang && Records.kind(expanded, 0) == Leaf.LF_VTSHAPE) {
            restoreLastSlot(size + rest);
        }
        return blake3.hash64(expanded, 0, size + rest);
    }

    /** Of a virtual table with an odd number of slots, clang hashes the last as a near pointer but writes it as 0. */
    private void restoreLastSlot(int size) {
        int slots = Records.u16(expanded, Records.HEADER);
        int last = Records.HEADER + Short.BYTES + slots / 2;
        if (slots % 2 == 1 && last < size && expanded[last] == 0) {
            expanded[last] = NEAR_SLOT;
        }
    }
}

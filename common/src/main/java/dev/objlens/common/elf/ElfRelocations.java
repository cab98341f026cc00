package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;

/** A cursor over a REL or RELA table, which stands before its first entry at first. */
public final class ElfRelocations {
    private final ByteReader in;
    private final int word;
    private final boolean hasAddends;
    private final boolean mips64;
    private final int entrySize;

    private long offset;
    private long symbol;
    private int type;
    private long addend;

    public ElfRelocations(ElfHeader header, Bytes table, boolean hasAddends) {
        this.in = table.reader(0);
        this.word = header.wordSize();
        this.hasAddends = hasAddends;
        this.mips64 = header.machine() == Elf.EM_MIPS && word == 8;
        this.entrySize = word * (hasAddends ? 3 : 2);
    }

    public long count() {
        return in.bytes().size() / entrySize;
    }

    /** Makes {@link #next} read the entry with this index. */
    public void moveBefore(long index) {
        in.seek(index * entrySize);
    }

    public boolean next() {
        if (in.remaining() < entrySize) {
            return false;
        }
        offset = in.unsigned(word);
        if (mips64) {
            symbol = in.u32();
            type = in.u8() << 24 | in.u8() << 16 | in.u8() << 8 | in.u8();
        } else {
            long info = in.unsigned(word);
            symbol = info >>> (word == 8 ? 32 : 8);
            type = word == 8 ? (int) info : (int) info & 0xff;
        }
        addend = hasAddends ? in.signed(word) : 0;
        return true;
    }

    public long offset() {
        return offset;
    }

    public long symbol() {
        return symbol;
    }

    /** Returns the type. On MIPS64 it holds three, the first in the low byte. */
    public int type() {
        return type;
    }

    /** Tells whether addends are in the table, rather than at the places to relocate. */
    public boolean hasAddends() {
        return hasAddends;
    }

    public long addend() {
        return addend;
    }
}

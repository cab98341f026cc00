package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** A cursor over a symbol table. Call {@link #next} to reach the first symbol. */
public final class ElfSymbols {
    private final ByteReader in;
    private final Bytes names;
    private final @Nullable ByteReader extendedIndexes;
    private final boolean wide;
    private final int entrySize;
    private final long count;

    private long index = -1;
    private long nameOffset;
    private long value;
    private long size;
    private int info;
    private int other;
    private int shndx;

    ElfSymbols(Bytes table, Bytes names, @Nullable Bytes extendedIndexes, int wordSize) {
        this.in = table.reader(0);
        this.names = names;
        this.extendedIndexes = extendedIndexes == null ? null : extendedIndexes.reader(0);
        this.wide = wordSize == 8;
        this.entrySize = entrySize(wordSize);
        this.count = table.size() / entrySize;
    }

    static int entrySize(int wordSize) {
        return wordSize == 8 ? 24 : 16;
    }

    /** Returns the number of symbols in the table. */
    public long count() {
        return count;
    }

    /** Tells whether any symbol has one of some bits in {@code st_other}. The cursor does not move. */
    public boolean anyHasOther(int bits) {
        Bytes table = in.bytes();

        byte[] chunk = new byte[256 * entrySize];
        int all = 0;
        for (long start = 0; start < count * entrySize && (all & bits) == 0; start += chunk.length) {
            int length = (int) Math.min(chunk.length, count * entrySize - start);
            table.copyTo(start, chunk, 0, length);
            for (int at = wide ? 5 : 13; at < length; at += entrySize) {
                all |= chunk[at] & 0xff;
            }
        }
        return (all & bits) != 0;
    }

    /** Moves to the next symbol, and returns false at the end of the table. */
    public boolean next() {
        if (index + 1 >= count) {
            return false;
        }
        index++;
        nameOffset = in.u32();
        if (!wide) {
            value = in.u32();
            size = in.u32();
        }
        info = in.u8();
        other = in.u8();
        shndx = in.u16();
        if (wide) {
            value = in.u64();
            size = in.u64();
        }
        return true;
    }

    /** Moves to the symbol with an index, and throws if the table has none. */
    public ElfSymbols moveTo(long symbol) {
        if (symbol != index || index < 0) {
            in.seekEntry("symbol", symbol, entrySize);
            index = symbol - 1;
            next();
        }
        return this;
    }

    /** Returns the symbol's index. */
    public long index() {
        return index;
    }

    /** Returns the string table, in which {@link #nameOffset} counts. */
    public Bytes names() {
        return names;
    }

    /** Returns where the symbol's name starts in the string table. */
    public long nameOffset() {
        return nameOffset;
    }

    /** Returns the symbol's name, without any version. */
    public String name() {
        return names.string(nameOffset);
    }

    /** Returns {@code st_value}. */
    public long value() {
        return value;
    }

    /** Returns {@code st_size}. */
    public long size() {
        return size;
    }

    /** Returns the {@code STB_} code. */
    public int binding() {
        return info >>> 4;
    }

    /** Returns the {@code STT_} code. */
    public int type() {
        return info & 0xf;
    }

    /** Returns {@code st_other}, whose low two bits are the visibility. */
    public int other() {
        return other;
    }

    /** Returns {@code st_shndx} as it is stored, reserved values included. */
    public int shndx() {
        return shndx;
    }

    /** Returns the index of the symbol's section, through extended numbering, or 0 if it is in none. */
    public int sectionIndex() {
        if (shndx == Elf.SHN_XINDEX && extendedIndexes != null) {
            extendedIndexes.seek(index * 4);
            return extendedIndexes.s32();
        }
        return shndx < Elf.SHN_LORESERVE ? shndx : 0;
    }
}

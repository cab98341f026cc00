package dev.objlens.common.coff;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;

/** A cursor over the symbol table, which starts before the first symbol and skips auxiliary records. */
public final class CoffSymbols {
    private static final int LAST_SECTION_NUMBER = 0xfeff;

    private final ByteReader in;
    private final Bytes strings;
    private final int entrySize;
    private final long count;

    private long index = -1;
    private long nameField;
    private long value;
    private int sectionNumber;
    private int type;
    private int storageClass;
    private int auxiliaryCount;

    CoffSymbols(Bytes table, Bytes strings, int entrySize) {
        this.in = table.reader(0);
        this.strings = strings;
        this.entrySize = entrySize;
        this.count = table.size() / entrySize;
    }

    /** Moves to the next symbol, and returns false if there is none. */
    public boolean next() {
        long following = index + 1 + auxiliaryCount;
        if (following >= count) {
            return false;
        }
        moveTo(following);
        return true;
    }

    /** Moves to the symbol with an index, as a relocation gives it, and returns this cursor. */
    public CoffSymbols moveTo(long symbol) {
        in.seekEntry("symbol", symbol, entrySize);
        index = symbol;
        nameField = in.u64();
        value = in.u32();
        if (entrySize == 20) {
            sectionNumber = in.s32();
        } else {
            int stored = in.u16();
            sectionNumber = stored <= LAST_SECTION_NUMBER ? stored : (short) stored;
        }
        type = in.u16();
        storageClass = in.u8();
        auxiliaryCount = in.u8();
        return this;
    }

    /** Returns the symbol's name, from the string table if it is longer than eight bytes. */
    public String name() {
        return (int) nameField == 0
                ? strings.string(nameField >>> 32)
                : in.bytes().reader(index * entrySize).paddedString(8);
    }

    /** Returns the offset in the symbol's section. */
    public long value() {
        return value;
    }

    /** Returns the section, counted from 1; 0 means undefined, -1 absolute and -2 a debugging symbol. */
    public int sectionNumber() {
        return sectionNumber;
    }

    /** Tells whether the symbol's type, in bits 4 to 7, says that it is a function. */
    public boolean isFunction() {
        return (type >> 4 & 0xf) == Coff.IMAGE_SYM_DTYPE_FUNCTION;
    }

    /** Returns one of the {@code IMAGE_SYM_CLASS} numbers. */
    public int storageClass() {
        return storageClass;
    }

    /** Returns how many auxiliary records follow the symbol. */
    public int auxiliaryCount() {
        return auxiliaryCount;
    }

    /** Moves from a weak external to the symbol that stands in for it, and leaves any other symbol as it is. */
    public CoffSymbols followWeak() {
        if (storageClass != Coff.IMAGE_SYM_CLASS_WEAK_EXTERNAL || auxiliaryCount == 0) {
            return this;
        }
        in.seek((index + 1) * entrySize);
        return moveTo(in.u32());
    }

    /** Returns the symbol's index, which counts auxiliary records too. */
    public long index() {
        return index;
    }
}

package dev.objlens.addr2line.table;

import dev.objlens.addr2line.names.FunctionIdentity;
import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.names.SourceFile;
import dev.objlens.common.util.UnsignedKeys;
import org.jspecify.annotations.Nullable;

/**
 * The lines and inline chains of one stretch of code, which lies in one function or in none.
 *
 * <p>A <em>row</em> says which line and scope the code from its offset on belongs to. A <em>scope</em> is the function
 * or a call inlined into it; they count from 1, parents first, and 0 is none. A <em>bucket</em> leads from the high
 * bits of an offset to a row. All three are packed into one array with no more bits per field than this table needs,
 * so that a large program's tables stay in the processor's cache and can be stored as they are.
 */
public final class CodeTable {
    /** The most code that one table covers. */
    public static final int SIZE_LIMIT = 1 << 24;

    // The fields that rows and scopes have in common: a scope holds the place from which it was called.
    static final int OFFSET = 0;
    static final int SCOPE = 1;
    static final int LINE = 2;
    static final int COLUMN = 3;
    static final int FILE = 4;
    static final int DISCRIMINATOR = 5;
    static final int FUNCTION = 6;
    static final int FIELDS = 7;

    private final long start;
    private final int size;
    private final long[] words;
    private final long rowLayout;
    private final long scopeLayout;
    private final int rowsAt;
    private final int scopesAt;
    private final byte bucketShift;
    private final byte bucketWidth;
    private final boolean startsFunction;
    private final boolean sparse;
    private final Catalog catalog;
    private final @Nullable Name[] names;
    private @Nullable FunctionIdentity @Nullable [] identities;

    /** Takes words that {@link CodeTableBuilder} packed. */
    public CodeTable(long start, long[] words, Catalog catalog) {
        this(start, words, catalog, false);
    }

    CodeTable(long start, long[] words, Catalog catalog, boolean sparse) {
        this(start, words, catalog, sparse, new Name[(int) (words[1] >>> 32)]);
    }

    private CodeTable(long start, long[] words, Catalog catalog, boolean sparse, @Nullable Name[] names) {
        this.sparse = sparse;
        this.start = start;
        this.words = words;
        this.catalog = catalog;
        size = (int) words[0];
        startsFunction = (words[0] >>> 32) != 0;
        rowLayout = words[2];
        scopeLayout = words[3];
        bucketShift = (byte) Packing.bucketShift(size, rowCount());
        bucketWidth = (byte) Packing.width(rowCount());
        rowsAt = Packing.rowsAt(size, rowCount());
        scopesAt = Packing.after(rowsAt, rowCount() + 1, rowLayout);
        this.names = names;
    }

    public long start() {
        return start;
    }

    public int size() {
        return size;
    }

    public boolean covers(long address) {
        return UnsignedKeys.below(address - start, size) && (!sparse || rowOffset(rowAt(address)) == address - start);
    }

    /**
     * Tells whether it was built for one batch. It then has a row for each address that was asked for, and {@linkplain
     * #covers covers} no other.
     */
    public boolean isSparse() {
        return sparse;
    }

    /** Tells whether the function, or one of its separate parts, starts where this table does. */
    public boolean startsFunction() {
        return startsFunction;
    }

    /** Returns the packed table, which must not be changed. */
    public long[] words() {
        return words;
    }

    public int rowCount() {
        return (int) words[1];
    }

    public int scopeCount() {
        return (int) (words[1] >>> 32);
    }

    /** Returns the same table for code that a linker has moved. */
    public CodeTable movedTo(long newStart) {
        return new CodeTable(newStart, words, catalog, sparse);
    }

    /** Returns this table at another address, sharing the names that were found. All its users must move it alike. */
    public CodeTable rebasedBy(long shift) {
        return new CodeTable(start + shift, words, catalog, sparse, names);
    }

    /** Returns the row of an address that this table covers. */
    public int rowAt(long address) {
        int offset = (int) (address - start);
        long bucket = (long) Packing.HEADER_WORDS * Long.SIZE + (long) (offset >>> bucketShift) * bucketWidth;
        int row = (int) Packing.read(words, bucket, bucketWidth);
        int width = (int) (rowLayout >>> 56);
        int offsetWidth = (int) (rowLayout >>> 8) & 0xff;
        // A last row at the table's size ends the scan.
        long next = (long) rowsAt * Long.SIZE + (row + 1L) * width;
        for (; Packing.read(words, next, offsetWidth) <= offset; next += width) {
            row++;
        }
        return row;
    }

    public int rowOffset(int row) {
        return (int) Packing.field(words, rowsAt, rowLayout, row, OFFSET);
    }

    /**
     * Returns the <em>head</em> of a place: its first 64 bits, which nearly always hold all that the accessors below
     * need. A <em>place</em> is a source position: either a row's number, or {@code ~scope} for the call site of that
     * scope.
     */
    public long head(int place) {
        return place >= 0
                ? Packing.head(words, rowsAt, rowLayout, place)
                : Packing.head(words, scopesAt, scopeLayout, ~place - 1);
    }

    public int scope(int place, long head) {
        return (int) field(place, head, SCOPE);
    }

    public int line(int place, long head) {
        return (int) field(place, head, LINE);
    }

    public int column(int place, long head) {
        return (int) field(place, head, COLUMN);
    }

    public int discriminator(int place, long head) {
        return (int) field(place, head, DISCRIMINATOR);
    }

    /** Tells whether debug data has a position for a place, even if on line 0. */
    public boolean hasPosition(int place, long head) {
        return field(place, head, FILE) != 0;
    }

    public @Nullable SourceFile file(int place, long head) {
        int stored = (int) field(place, head, FILE);
        return stored == 0 ? null : catalog.file(stored - 1);
    }

    public Function function(int scope) {
        return catalog.function(functionKey(scope));
    }

    /** Returns the name that an earlier lookup chose for a scope's function, or null. */
    public @Nullable Name knownName(int scope) {
        return names[scope - 1];
    }

    public void rememberName(int scope, @Nullable Name name) {
        names[scope - 1] = name;
    }

    /** Returns the identity that a lookup has worked out for a scope's function, if one has. */
    public @Nullable FunctionIdentity knownIdentity(int scope) {
        @Nullable FunctionIdentity[] all = identities;
        return all == null ? null : all[scope - 1];
    }

    /** Threads that race may lose an entry, which is then worked out again. */
    public void rememberIdentity(int scope, FunctionIdentity identity) {
        @Nullable FunctionIdentity[] all = identities;
        if (all == null) {
            all = new FunctionIdentity[names.length];
            identities = all;
        }
        all[scope - 1] = identity;
    }

    /** Returns the key of a scope's function in the catalog. */
    public long functionKey(int scope) {
        return field(~scope, FUNCTION);
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Returns the offset at which a scope's code starts, or -1 if it has several parts or starts elsewhere. */
    public int scopeOffset(int scope) {
        return (int) field(~scope, OFFSET) - 1;
    }

    long field(int place, long head, int field) {
        // The low byte is the bit at which the field starts, and the next byte the bit at which it ends.
        int bounds = (int) ((place >= 0 ? rowLayout : scopeLayout) >>> (8 * field));
        // A field that ends before bit 64 lies in the head: clear the bits from its end on, and shift by its start.
        return (bounds & 0xc000) == 0 ? (head & ~(-1L << (bounds >>> 8))) >>> bounds : field(place, field);
    }

    private long field(int place, int field) {
        return place >= 0
                ? Packing.field(words, rowsAt, rowLayout, place, field)
                : Packing.field(words, scopesAt, scopeLayout, ~place - 1, field);
    }
}

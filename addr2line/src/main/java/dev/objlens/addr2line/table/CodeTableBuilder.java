package dev.objlens.addr2line.table;

import static dev.objlens.addr2line.table.CodeTable.COLUMN;
import static dev.objlens.addr2line.table.CodeTable.DISCRIMINATOR;
import static dev.objlens.addr2line.table.CodeTable.FIELDS;
import static dev.objlens.addr2line.table.CodeTable.FILE;
import static dev.objlens.addr2line.table.CodeTable.FUNCTION;
import static dev.objlens.addr2line.table.CodeTable.LINE;
import static dev.objlens.addr2line.table.CodeTable.OFFSET;
import static dev.objlens.addr2line.table.CodeTable.SCOPE;

import java.util.Arrays;

/** Collects rows and scopes, and packs them into a {@link CodeTable}. One thread uses it again and again. */
public final class CodeTableBuilder {
    /** The file of a place that has no position. */
    public static final int NO_FILE = -1;

    private final Records rows = new Records();
    private final Records scopes = new Records();

    /** Discards the rows and scopes that were added, as after a build that failed. */
    public void clear() {
        rows.count = 0;
        scopes.count = 0;
    }

    /** Adds a row. The first is at offset 0, and offsets ascend. */
    public void addRow(int offset, int scope, int file, int line, int column, int discriminator) {
        rows.add(offset, scope, file, line, column, discriminator, 0);
    }

    /**
     * Adds a scope, called from a place in its parent, and returns its number.
     *
     * @param offset where its code starts, or -1
     * @param function the key of its function in the catalog, below 2^56
     */
    public int addScope(int offset, int parent, int file, int line, int column, int discriminator, long function) {
        scopes.add(offset + 1, parent, file, line, column, discriminator, function);
        return scopes.count;
    }

    /** Returns the function of a scope that was added. */
    public long functionOf(int scope) {
        return scopes.fields[(scope - 1) * FIELDS + FUNCTION];
    }

    public CodeTable build(long start, int size, boolean startsFunction, Catalog catalog) {
        return build(start, size, startsFunction, catalog, false);
    }

    /** Builds a table that is {@linkplain CodeTable#isSparse sparse} or whole. */
    public CodeTable build(long start, int size, boolean startsFunction, Catalog catalog, boolean sparse) {
        return new CodeTable(start, pack(size, startsFunction), catalog, sparse);
    }

    /** Packs a table again, with its functions and files numbered for another catalog. */
    public long[] renumber(CodeTable table, Renumbering numbers) {
        clear();
        long lastStored = 0;
        int file = NO_FILE;
        for (int i = 0, rowCount = table.rowCount(); i < rowCount + table.scopeCount(); i++) {
            int place = i < rowCount ? i : ~(i - rowCount + 1);
            long head = table.head(place);
            long stored = table.field(place, head, FILE);
            if (stored != lastStored) {
                lastStored = stored;
                file = stored == 0 ? NO_FILE : numbers.file(table.file(place, head));
            }
            (place >= 0 ? rows : scopes)
                    .add(
                            (int) table.field(place, head, OFFSET),
                            table.scope(place, head),
                            file,
                            table.line(place, head),
                            table.column(place, head),
                            table.discriminator(place, head),
                            place >= 0 ? 0 : numbers.function(table.function(~place)));
        }
        return pack(table.size(), table.startsFunction());
    }

    private long[] pack(int size, boolean startsFunction) {
        int rowCount = rows.count;
        addRow(size, 0, NO_FILE, 0, 0, 0);
        long rowLayout = rows.layout();
        long scopeLayout = scopes.layout();
        int rowsAt = Packing.rowsAt(size, rowCount);
        int scopesAt = Packing.after(rowsAt, rows.count, rowLayout);
        long[] words = new long[Packing.after(scopesAt, scopes.count, scopeLayout) + 2];
        words[0] = size | (startsFunction ? 1L << 32 : 0);
        words[1] = rowCount | (long) scopes.count << 32;
        words[2] = rowLayout;
        words[3] = scopeLayout;
        packBuckets(words, size, rowCount);
        rows.pack(words, rowsAt, rowLayout);
        scopes.pack(words, scopesAt, scopeLayout);
        clear();
        return words;
    }

    private void packBuckets(long[] words, int size, int rowCount) {
        int shift = Packing.bucketShift(size, rowCount);
        int width = Packing.width(rowCount);
        long[] fields = rows.fields;
        long bit = (long) Packing.HEADER_WORDS * Long.SIZE;
        int row = 0;
        for (int offset = 0; offset < size; offset += 1 << shift, bit += width) {
            while (fields[(row + 1) * FIELDS + OFFSET] <= offset) {
                row++;
            }
            Packing.write(words, bit, row);
        }
    }

    /** Records whose fields are not yet packed. */
    private static final class Records {
        long[] fields = new long[256 * FIELDS];
        int count;

        void add(int offset, int scope, int file, int line, int column, int discriminator, long function) {
            int at = count++ * FIELDS;
            if (at == fields.length) {
                fields = Arrays.copyOf(fields, at * 2);
            }
            long[] to = fields;
            to[at + OFFSET] = offset;
            to[at + SCOPE] = scope;
            to[at + LINE] = line & 0xffff_ffffL;
            to[at + COLUMN] = column & 0xffff_ffffL;
            to[at + FILE] = (file + 1) & 0xffff_ffffL;
            to[at + DISCRIMINATOR] = discriminator & 0xffff_ffffL;
            to[at + FUNCTION] = function;
        }

        long layout() {
            long layout = 0;
            long end = 0;
            for (int field = 0; field < FIELDS; field++) {
                end += Packing.width(union(fields, field, count * FIELDS));
                layout |= end << (8 * field + 8);
            }
            return layout;
        }

        private static long union(long[] fields, int first, int end) {
            long union = 0;
            for (int at = first; at < end; at += FIELDS) {
                union |= fields[at];
            }
            return union;
        }

        void pack(long[] words, int firstWord, long layout) {
            long[] from = fields;
            int width = (int) (layout >>> 56);
            long bit = (long) firstWord * Long.SIZE;
            for (int at = 0, end = count * FIELDS; at < end; at += FIELDS, bit += width) {
                if (width > Long.SIZE) {
                    for (int field = 0; field < FIELDS; field++) {
                        Packing.write(words, bit + (layout >>> (8 * field) & 0xff), from[at + field]);
                    }
                    continue;
                }
                // Byte n of the layout is where field n starts. A shift uses only the low six bits of its count, so no
                // mask is needed.
                long record = from[at]
                        | from[at + 1] << (layout >>> 8)
                        | from[at + 2] << (layout >>> 16)
                        | from[at + 3] << (layout >>> 24)
                        | from[at + 4] << (layout >>> 32)
                        | from[at + 5] << (layout >>> 40)
                        | from[at + 6] << (layout >>> 48);
                Packing.write(words, bit, record);
            }
        }
    }
}

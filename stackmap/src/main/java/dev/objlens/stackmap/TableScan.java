package dev.objlens.stackmap;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;

/** Finds a section's tables, which linkers join with no count or length. Damage costs only its own table. */
final class TableScan {
    /** A table stands for one compiled object. */
    static final int TABLE_LIMIT = 200_000;

    /** How many times the section's size may be walked in vain, for damaged tables and false headers. */
    private static final int WASTE_LIMIT = 32;

    private final Bytes section;
    private final ByteReader in;
    private long wasted;
    private int failures;

    private TableScan(Bytes section) {
        this.section = section;
        this.in = section.reader(0);
    }

    /** Takes the number of tables that the file's earlier sections have. */
    static List<TableLayout> of(Bytes section, int tablesBefore) {
        return new TableScan(section).tables(tablesBefore);
    }

    private List<TableLayout> tables(int tablesBefore) {
        List<TableLayout> tables = new ArrayList<>();
        for (long at = afterPadding(0); at < section.size(); at = afterPadding(at)) {
            if (tablesBefore + tables.size() == TABLE_LIMIT) {
                throw section.error(at, "more than the limit of " + TABLE_LIMIT + " stack map tables");
            }
            TableLayout table = tableAt(at);
            if (table.damage == null) {
                tables.add(table);
                at += table.size;
            } else {
                // Read again up to the next table, so that an inflated count does not make records of it.
                long next = nextSoundTable(at + TableLayout.HEADER_SIZE);
                tables.add(next == section.size() ? table : new TableLayout(section, at, next));
                at = next;
            }
        }
        return tables;
    }

    private TableLayout tableAt(long offset) {
        TableLayout table = new TableLayout(section, offset, section.size());
        if (table.damage != null) {
            failures++;
            wasted += Math.max(table.size, TableLayout.functionOffset(table.functions));
        }
        return table;
    }

    /** Incremental linkers leave zeros between and after the tables. */
    private long afterPadding(long offset) {
        for (in.seek(offset); in.hasRemaining(); ) {
            if (in.u8() != 0) {
                return (in.position() - 1) & -TableLayout.ALIGNMENT;
            }
        }
        return section.size();
    }

    private long nextSoundTable(long from) {
        in.seek(Math.min(from, section.size()));
        while (failures < TABLE_LIMIT
                && wasted <= WASTE_LIMIT * section.size()
                && in.remaining() >= TableLayout.HEADER_SIZE) {
            long at = in.position();
            long versionAndReserved = in.u8() | in.unsigned(3) << 8;
            if (in.u32() != 0 && versionAndReserved == TableLayout.VERSION && tableAt(at).damage == null) {
                return at;
            }
        }
        return section.size();
    }
}

package dev.objlens.addr2line.index;

import dev.objlens.addr2line.program.PrefixMap;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.TableCheck;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.util.UnsignedKeys;
import org.jspecify.annotations.Nullable;

/** The tables of an index, each checked and copied out at its first hit. Damage is thrown. */
final class StoredTables {
    private final CheckedInput input;
    private final StoredCatalog catalog;
    private final long[] starts;
    private final long[] places;
    private final @Nullable CodeTable[] tables;

    StoredTables(StoredIndex index, PrefixMap prefixes) {
        input = index.input();
        catalog = new StoredCatalog(index, prefixes);
        ByteReader in = input.part(Format.DIRECTORY);
        starts = input.array(in);
        places = input.array(in);
        if (places.length != starts.length) {
            throw in.error("the columns of the index's directory differ in length");
        }
        tables = new CodeTable[starts.length];
    }

    int count() {
        return tables.length;
    }

    @Nullable
    CodeTable tableAt(long address) {
        int index = UnsignedKeys.floor(starts, starts.length, address);
        CodeTable table = index < 0 ? null : table(index);
        return table != null && table.covers(address) ? table : null;
    }

    CodeTable table(int index) {
        CodeTable table = tables[index];
        if (table == null) {
            input.allowance().spend(0);
            long offset = (places[index] >>> Format.TABLE_LENGTH_BITS) * Long.BYTES;
            long[] words = input.words(offset, places[index] & ((1L << Format.TABLE_LENGTH_BITS) - 1));
            input.allowance().spend((long) words.length * Long.BYTES);
            if (!TableCheck.isSound(words, catalog.size())) {
                throw input.bytes().error(offset, "a table of the index is malformed");
            }
            table = new CodeTable(starts[index], words, catalog);
            input.allowance().spend((long) table.scopeCount() * Integer.BYTES);
            catalog.check(table);
            tables[index] = table;
        }
        return table;
    }
}

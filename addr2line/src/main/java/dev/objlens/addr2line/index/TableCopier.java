package dev.objlens.addr2line.index;

import dev.objlens.addr2line.names.SourceFile;
import dev.objlens.addr2line.table.Catalog;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Function;
import dev.objlens.addr2line.table.Renumbering;
import dev.objlens.common.bytes.ByteSink;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Renumbers tables from their own catalogs to the index's. It belongs to one thread. */
final class TableCopier implements Renumbering {
    private final CatalogWriter target;
    private final CodeTableBuilder builder = new CodeTableBuilder();
    private final ByteSink scratch = new ByteSink();

    // What has been looked up for the current catalog, whose tables come one after another.
    private @Nullable Catalog catalog;
    private IdentityHashMap<Function, Integer> functions = new IdentityHashMap<>();
    private IdentityHashMap<SourceFile, Integer> files = new IdentityHashMap<>();

    TableCopier(CatalogWriter target) {
        this.target = target;
    }

    long[] wordsOf(CodeTable table) {
        if (!table.catalog().equals(catalog)) {
            catalog = table.catalog();
            functions = new IdentityHashMap<>(256);
            files = new IdentityHashMap<>();
        }
        return builder.renumber(table, this);
    }

    @Override
    public long function(Function function) {
        Integer key = functions.get(function);
        if (key == null) {
            key = target.keyOf(function, file(function.declarationFile()), scratch);
            functions.put(function, key);
        }
        return key;
    }

    @Override
    public int file(@Nullable SourceFile file) {
        Integer number = files.get(file);
        if (number == null) {
            number = target.numberOf(file);
            files.put(file, number);
        }
        return number;
    }
}

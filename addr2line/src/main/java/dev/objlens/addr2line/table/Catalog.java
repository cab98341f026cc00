package dev.objlens.addr2line.table;

import dev.objlens.addr2line.names.SourceFile;
import org.jspecify.annotations.Nullable;

/** Gives meaning to the numbers in a table, which lets names stay unread until a frame is printed. */
public interface Catalog {
    Function function(long key);

    @Nullable
    SourceFile file(int number);
}

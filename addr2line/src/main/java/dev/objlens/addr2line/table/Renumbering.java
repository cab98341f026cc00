package dev.objlens.addr2line.table;

import dev.objlens.addr2line.names.SourceFile;
import org.jspecify.annotations.Nullable;

/** The reverse of a {@link Catalog}: the numbers by which a new catalog knows functions and files. */
public interface Renumbering {
    long function(Function function);

    int file(@Nullable SourceFile file);
}

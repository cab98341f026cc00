package dev.objlens.addr2line.variables;

import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.names.SourceFile;
import org.jspecify.annotations.Nullable;

/**
 * A variable with a fixed address, and where it is declared.
 *
 * @param name its linkage name, or else that in the source
 * @param offset how far into it the address that was asked for lies
 * @param size 0 if unknown; so is the line
 */
public record Global(
        @Nullable Name name,
        long offset,
        long size,
        @Nullable SourceFile file,
        int line) {}

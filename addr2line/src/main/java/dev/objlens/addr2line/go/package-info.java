/**
 * Go's own table of functions, lines and inlined calls, {@code .gopclntab}, as a {@link
 * dev.objlens.addr2line.table.DebugSource}. The runtime needs it for stack traces, so stripping leaves it in place.
 * The formats of Go 1.16 and later are read. Threads share a source until its file's lifetime ends.
 */
@NullMarked
package dev.objlens.addr2line.go;

import org.jspecify.annotations.NullMarked;

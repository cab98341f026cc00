/** Symbols as a source of names: for code that debug data does not describe, and to spell what it does. */
@NullMarked
package dev.objlens.addr2line.symbols;

import org.jspecify.annotations.NullMarked;

/**
 * A program's tables in a file, which later runs map and use as they are. {@code docs/index.md} has the format, and the
 * rules that keep an index from being used for anything but what it was made from.
 */
@NullMarked
package dev.objlens.addr2line.index;

import org.jspecify.annotations.NullMarked;

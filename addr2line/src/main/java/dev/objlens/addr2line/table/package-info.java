/** The flat, immutable tables into which every kind of debug data is decoded, and which lookups read. */
@NullMarked
package dev.objlens.addr2line.table;

import org.jspecify.annotations.NullMarked;

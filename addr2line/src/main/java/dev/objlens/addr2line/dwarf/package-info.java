/**
 * DWARF 2 to 5, decoded on demand into code tables. It receives named sections and cannot tell ELF from Mach-O.
 *
 * <p>{@link dev.objlens.addr2line.dwarf.DwarfSource} finds an address's unit. A unit is outlined at its first hit, a
 * function's table is built at its own, and a name is read when a frame is printed.
 */
@NullMarked
package dev.objlens.addr2line.dwarf;

import org.jspecify.annotations.NullMarked;

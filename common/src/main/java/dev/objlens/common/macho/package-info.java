/**
 * Mach-O files of either word size and byte order, and the universal files that hold several of them.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     Bytes slice = UniversalFile.select(Bytes.map(Path.of("prog"), lifetime), "arm64");
 *     MachOFile file = MachOFile.parse(slice);
 *     for (MachOSymbols symbols = file.symbols(); symbols.next(); ) {
 *         System.out.println(symbols.name());
 *     }
 * }
 * }
 *
 * <p>File offsets count from the start of a slice. Threads may share a {@link dev.objlens.common.macho.MachOFile} until
 * its lifetime is closed. Symbols and relocations are read through cursors, each of which belongs to one thread.
 */
@NullMarked
package dev.objlens.common.macho;

import org.jspecify.annotations.NullMarked;

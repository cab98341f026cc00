/**
 * ELF files of either class and byte order, with every field widened to one Java type.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     ElfFile elf = ElfFile.parse(Bytes.map(Path.of("a.out"), lifetime));
 *     ElfSymbols symbols = elf.dynamicSymbols();
 *     while (symbols != null && symbols.next()) {
 *         System.out.println(symbols.name());
 *     }
 * }
 * }
 *
 * <p>Threads may share an {@link dev.objlens.common.elf.ElfFile}. Symbols and relocations are read through cursors,
 * each of which belongs to one thread.
 */
@NullMarked
package dev.objlens.common.elf;

import org.jspecify.annotations.NullMarked;

/**
 * Static libraries in the GNU, BSD, Darwin, COFF and thin forms of {@code ar}, and a walk through any container.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     for (Archive.Member member : Archive.parse(Bytes.map(Path.of("libc.a"), lifetime))) {
 *         System.out.println(member.name() + " " + ObjectFile.parse(member.contents()).architecture());
 *     }
 * }
 * }
 *
 * <p>Members are views of the archive's mapping and end with its lifetime. Threads may share archives and members.
 * Stream readers such as commons-compress's give no such views and cannot read thin archives.
 */
@NullMarked
package dev.objlens.common.archive;

import org.jspecify.annotations.NullMarked;

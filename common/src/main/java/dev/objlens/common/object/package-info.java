/**
 * The few questions that have the same answer in every object format.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     ObjectFile file = ObjectFile.open(Path.of("a.out"), lifetime);
 *     for (Section section : file.sections()) {
 *         System.out.println(section.name());
 *     }
 * }
 * }
 *
 * <p>Headers are read at once and all else on request. Threads may share a file until its lifetime is closed. Each
 * format's own package has every field of that format.
 */
@NullMarked
package dev.objlens.common.object;

import org.jspecify.annotations.NullMarked;

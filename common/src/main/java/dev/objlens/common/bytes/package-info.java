/**
 * Raw memory, and failures that say where.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     ByteReader reader = Bytes.map(Path.of("a.out"), lifetime).reader(0);
 *     long magic = reader.u32();
 * }
 * }
 *
 * <p>{@link dev.objlens.common.bytes.Bytes} are immutable and may be shared by threads until their lifetime is closed.
 * A reader or a sink belongs to one thread.
 */
@NullMarked
package dev.objlens.common.bytes;

import org.jspecify.annotations.NullMarked;

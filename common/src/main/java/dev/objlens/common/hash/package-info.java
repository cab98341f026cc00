/**
 * Hash functions that neither the JDK nor a library has at the speed that is needed.
 *
 * {@snippet :
 * Blake3 blake3 = new Blake3();
 * long digest = blake3.hash64(record, 0, record.length);
 * }
 *
 * <p>A hasher holds scratch memory: reuse it, and give each thread its own.
 */
@NullMarked
package dev.objlens.common.hash;

import org.jspecify.annotations.NullMarked;

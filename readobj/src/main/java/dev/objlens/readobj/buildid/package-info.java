/**
 * Build ids: reading them, checking that a file still hashes to its own, and checking that two files belong together.
 *
 * {@snippet :
 * for (Verification result : Verifier.standard().verify(Path.of("a.out"))) {
 *     if (result.verdict() instanceof Verdict.Modified modified) {
 *         System.out.println(modified.evidence());
 *     }
 * }
 * }
 *
 * <p>{@link Identity} reads ids, {@link Verifier} recomputes them, {@link Pairing} compares a binary with a debug file
 * and {@link Survey} covers folders. Each call maps its files and lets go of them before it returns. Verifiers and
 * results are immutable.
 */
@NullMarked
package dev.objlens.readobj.buildid;

import org.jspecify.annotations.NullMarked;

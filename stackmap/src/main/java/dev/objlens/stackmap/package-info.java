/**
 * LLVM's stack maps (version 3), read where they lie in a file or in a running program.
 *
 * {@snippet :
 * StackMaps maps = StackMaps.parse(loadedSection);
 * RecordFinder record = maps.finder();
 * Statepoint statepoint = new Statepoint();
 * // While walking a stack; nothing below allocates.
 * if (record.find(returnAddress) && statepoint.decode(record)) {
 *     for (int pair = 0; pair < statepoint.pairCount(); pair++) {
 *         int base = statepoint.base(pair);
 *         visitRoot(record.kind(base), record.register(base), record.offset(base));
 *     }
 * }
 * }
 *
 * <p>{@link dev.objlens.stackmap.StackMaps} and its tables are immutable, and threads may share them for as long as
 * the memory or the file's lifetime lasts. A cursor, a finder and a {@link dev.objlens.stackmap.Statepoint} are
 * reusable views of one record at a time, and each belongs to one thread.
 */
@NullMarked
package dev.objlens.stackmap;

import org.jspecify.annotations.NullMarked;

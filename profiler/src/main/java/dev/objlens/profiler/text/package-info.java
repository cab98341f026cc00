/** Reads stacks of raw addresses from text. */
@NullMarked
package dev.objlens.profiler.text;

import org.jspecify.annotations.NullMarked;

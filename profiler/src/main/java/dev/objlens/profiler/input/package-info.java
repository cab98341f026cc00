/** Lines and words of text, for all readers. */
@NullMarked
package dev.objlens.profiler.input;

import org.jspecify.annotations.NullMarked;

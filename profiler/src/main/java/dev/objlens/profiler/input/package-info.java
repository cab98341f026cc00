/** What all readers use to stay within bounds: a heap of memory, a limit on unpacking, and lines of text. */
@NullMarked
package dev.objlens.profiler.input;

import org.jspecify.annotations.NullMarked;

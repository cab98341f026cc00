/** What all readers use to stay within bounds: limits on unpacking, and lines and words of text. */
@NullMarked
package dev.objlens.profiler.input;

import org.jspecify.annotations.NullMarked;

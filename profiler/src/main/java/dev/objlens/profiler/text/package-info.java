/** Reads profiles that are text: what {@code perf script} prints, and stacks of addresses or names. */
@NullMarked
package dev.objlens.profiler.text;

import org.jspecify.annotations.NullMarked;

/** Reads, completes and writes pprof profiles, field by field, so that unknown fields survive. */
@NullMarked
package dev.objlens.profiler.pprof;

import org.jspecify.annotations.NullMarked;

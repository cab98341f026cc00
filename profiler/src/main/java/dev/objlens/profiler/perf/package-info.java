/** Reads perf.data: records, put in time order, replayed into address spaces and samples. */
@NullMarked
package dev.objlens.profiler.perf;

import org.jspecify.annotations.NullMarked;

/** The text and HTML reports. */
@NullMarked
package dev.objlens.profiler.report;

import org.jspecify.annotations.NullMarked;

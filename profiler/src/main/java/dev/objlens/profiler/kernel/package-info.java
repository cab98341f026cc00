/** Facts about Linux itself: which kernel runs here, and where it puts the sections of a module that it loads. */
@NullMarked
package dev.objlens.profiler.kernel;

import org.jspecify.annotations.NullMarked;

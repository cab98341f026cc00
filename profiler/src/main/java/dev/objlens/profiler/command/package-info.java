/** The {@code profile} command. */
@NullMarked
package dev.objlens.profiler.command;

import org.jspecify.annotations.NullMarked;

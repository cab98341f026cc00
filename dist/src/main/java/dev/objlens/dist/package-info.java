/** The program's entry point and its table of commands. */
@NullMarked
package dev.objlens.dist;

import org.jspecify.annotations.NullMarked;

/** The program's entry point, its table of commands, and the steps of its build and release that are written in Java. */
@NullMarked
package dev.objlens.dist;

import org.jspecify.annotations.NullMarked;

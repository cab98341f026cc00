/** The {@code demangle} command. */
@NullMarked
package dev.objlens.common.demangle.cli;

import org.jspecify.annotations.NullMarked;

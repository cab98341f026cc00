/** Work on all cores, sorting and safe output files, for objlens's own modules. */
@NullMarked
package dev.objlens.common.util;

import org.jspecify.annotations.NullMarked;

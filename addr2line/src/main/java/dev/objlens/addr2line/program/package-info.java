/** Puts together what is known of one binary: its layout, its symbols, and its debug data wherever that lies. */
@NullMarked
package dev.objlens.addr2line.program;

import org.jspecify.annotations.NullMarked;

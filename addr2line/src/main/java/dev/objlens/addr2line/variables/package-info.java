/**
 * What debug data says about variables: the global one at an address, and the local ones of a function. A {@link
 * dev.objlens.addr2line.FrameCursor} returns both. They are immutable, and outlive their symbolizer.
 */
@NullMarked
package dev.objlens.addr2line.variables;

import org.jspecify.annotations.NullMarked;

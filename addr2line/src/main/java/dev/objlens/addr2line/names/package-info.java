/**
 * The text in an answer: names of functions and of source files. Both stay the bytes that the binary holds, and turn
 * into strings, or are demangled, once and only on request. Threads may share them, and they outlive their symbolizer.
 */
@NullMarked
package dev.objlens.addr2line.names;

import org.jspecify.annotations.NullMarked;

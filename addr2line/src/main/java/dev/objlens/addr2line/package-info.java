/**
 * Turns the addresses of a binary into functions, lines and inline chains.
 *
 * {@snippet :
 * try (Symbolizer symbolizer = Symbolizer.open(Path.of("libjvm.so"))) {
 *     if (symbolizer.lookup(0x8a41c2) instanceof Lookup.Found found) {
 *         for (Frame frame : found.frames()) {
 *             System.out.println(frame.demangledFunction() + " at " + frame.file() + ":" + frame.line());
 *         }
 *     }
 * }
 * }
 *
 * <p>Addresses are link addresses, as {@code nm} prints them, not those of a running process. Threads may share a
 * {@link dev.objlens.addr2line.Symbolizer}; each takes its own {@link dev.objlens.addr2line.FrameCursor}, which looks up
 * addresses without allocating. Frames and names stay valid after the symbolizer is closed; cursors do not.
 */
@NullMarked
package dev.objlens.addr2line;

import org.jspecify.annotations.NullMarked;

/**
 * Turns the addresses of a process into frames.
 *
 * {@snippet :
 * try (Resolver resolver = new Resolver(ResolverOptions.standard())) {
 *     AddressSpace space = AddressSpace.ofProcess(pid);
 *     for (Location location : resolver.resolveStack(space, addresses)) {
 *         for (Frame frame : location.frames()) {
 *             System.out.println(frame.demangledFunction() + " at " + frame.file() + ":" + frame.line());
 *         }
 *         if (location.reason() != null) {
 *             System.out.println(location.module() + "+" + Long.toHexString(location.offset()) + ": " + location.reason());
 *         }
 *     }
 * }
 * }
 *
 * <p>An {@link dev.objlens.profiler.AddressSpace} holds {@link dev.objlens.profiler.Mapping}s, each of which shows a part
 * of an {@link dev.objlens.profiler.Image}: a file, the vDSO, the kernel or a process's generated code. It is small and
 * holds no file open. A {@link dev.objlens.profiler.Resolver} finds the right build of each image and keeps a bounded
 * number of them open, for any number of address spaces. Threads may share both. Locations stay valid after the resolver
 * is closed.
 */
@NullMarked
package dev.objlens.profiler;

import org.jspecify.annotations.NullMarked;

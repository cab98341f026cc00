/**
 * Finding the file that holds a binary's debug data: in build-id trees, by debug link, in dSYM bundles and on
 * debuginfod servers.
 *
 * {@snippet :
 * try (Lifetime lifetime = new Lifetime()) {
 *     Path path = Path.of("/usr/bin/ls");
 *     DebugSearch search = DebugSearch.standard().withDebuginfod(Debuginfod.fromEnvironment(System.getenv()));
 *     DebugSearch.Found found = search.debugFile(path, ObjectFile.open(path, lifetime), lifetime);
 *     System.out.println(found == null ? "none" : found.path());
 * }
 * }
 *
 * <p>Every candidate is checked against the binary before it is returned. A file that is found lives as long as the
 * lifetime that was passed in. Threads may share a search, provided that they can share its listener.
 */
@NullMarked
package dev.objlens.common.debugfile;

import org.jspecify.annotations.NullMarked;

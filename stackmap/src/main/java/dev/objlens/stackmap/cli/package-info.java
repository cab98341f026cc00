/**
 * The {@code stackmap} command, and the text that {@code readobj --stackmap} prints.
 *
 * {@snippet :
 * Console.system().run(new StackMapCommand(), List.of("--statepoints", "a.out"));
 * }
 *
 * <p>Both format on all cores and write in the file's order. Nothing here outlives a run.
 */
@NullMarked
package dev.objlens.stackmap.cli;

import org.jspecify.annotations.NullMarked;

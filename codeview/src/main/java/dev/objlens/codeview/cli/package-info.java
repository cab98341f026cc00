/**
 * The {@code types} command: its options, its lists of files, and its text and JSON.
 *
 * {@snippet :
 * Console.system().run(new TypesCommand(), List.of("stats", "@objects.rsp"));
 * }
 *
 * <p>Nothing here outlives a run or starts a thread.
 */
@NullMarked
package dev.objlens.codeview.cli;

import org.jspecify.annotations.NullMarked;

package dev.objlens.dist;

import dev.objlens.common.cli.Console;
import java.util.List;

/** The entry point of the objlens program. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Unlike exit, halt does not start the logging framework; all output is flushed by now.
        Runtime.getRuntime().halt(run(List.of(arguments)));
    }

    static int run(List<String> arguments) {
        return Console.system().run(new Commands(), arguments);
    }
}

package dev.objlens.testdata;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the installed tools that live comparisons run. */
public final class Peers {
    private Peers() {}

    /**
     * Returns the path of a tool in {@code $LLVM_BIN} or on {@code PATH}. Where it is missing the test is skipped,
     * or fails if {@code OBJLENS_REQUIRE_PEERS} is set.
     */
    public static String tool(String name) {
        String folders = System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin");
        // Another version of LLVM prints other text, so PATH is no substitute.
        if (!name.startsWith("llvm-")) {
            folders += ":" + System.getenv("PATH");
        }
        for (String folder : folders.split(":", -1)) {
            Path path = Path.of(folder, name);
            if (Files.isExecutable(path)) {
                return path.toString();
            }
        }
        String message = name + " is not installed";
        return System.getenv("OBJLENS_REQUIRE_PEERS") == null ? abort(message) : fail(message);
    }
}

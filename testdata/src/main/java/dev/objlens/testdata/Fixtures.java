package dev.objlens.testdata;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the files that tests read lie. */
public final class Fixtures {
    private Fixtures() {}

    /** Returns the top of the checkout. */
    public static Path root() {
        return Path.of(System.getProperty("objlens.root")).toAbsolutePath();
    }

    /** Returns a committed fixture, by its path below {@code testdata}. */
    public static Path path(String name) {
        return root().resolve("testdata").resolve(name);
    }

    /** Returns a third-party binary kept beside the checkout, and skips the test where it is absent. */
    public static Path outside(String name) {
        Path path = root().resolveSibling("shared/outside").resolve(name);
        assumeTrue(Files.exists(path), "third-party binary is not here: " + name);
        return path;
    }
}

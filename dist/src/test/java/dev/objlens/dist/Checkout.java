package dev.objlens.dist;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The program as this checkout's launcher builds it. */
final class Checkout {
    static final Path LAUNCHER = Fixtures.root().resolve("bin/objlens");

    private Checkout() {}

    /** Under a plain {@code mvn install} the first start builds, which takes long and is told on stderr. */
    static void build() {
        Run.process(LAUNCHER, "--version").succeeded();
    }

    /** Builds, and returns the folder of the program's jars and its libraries. */
    static Path jars() throws IOException {
        build();
        Path builds = Fixtures.root().resolve("target/run");
        return builds.resolve(Files.readAllLines(builds.resolve("current")).getFirst())
                .resolve("lib");
    }
}

package dev.objlens.dist.fuzz;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * One parser under test. A subclass in this package named {@code NameTarget} is run at length by {@code bin/fuzz Name},
 * and briefly by {@link MutationsTest}.
 */
abstract class FuzzTarget {
    /** Returns valid inputs, the smaller the better. */
    abstract List<byte[]> seeds() throws IOException;

    /** Gives the trial's input to commands or to the API. Any throwable but a well-formed InputException is a finding. */
    abstract void run(Trial trial) throws IOException;

    /** Returns how many mutations the tests try, which should take about a second. */
    int quickRounds() {
        return 200;
    }

    static FuzzTarget named(String name) throws ReflectiveOperationException {
        return Class.forName(FuzzTarget.class.getPackageName() + "." + name + "Target")
                .asSubclass(FuzzTarget.class)
                .getDeclaredConstructor()
                .newInstance();
    }

    /** Reads files by their paths below {@code testdata}, and unpacks those that end in ".gz". */
    static List<byte[]> fixtures(String... names) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        for (String name : names) {
            Path path = Fixtures.path(name);
            try (InputStream stored = Files.newInputStream(path);
                    InputStream in = name.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
                contents.add(in.readAllBytes());
            }
        }
        return contents;
    }
}

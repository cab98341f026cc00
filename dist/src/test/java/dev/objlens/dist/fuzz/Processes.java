package dev.objlens.dist.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts the real program, in the heap within which no input may exhaust it. */
final class Processes {
    private Processes() {}

    static ProcessBuilder objlens(Path folder, Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Fixtures.root().resolve("bin/objlens").toString()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("OBJLENS_JAVA_OPTS", "-Xmx256m");
        builder.environment().put("OBJLENS_CACHE", folder + "/cache");
        return builder;
    }

    /** Cuts a file, or pads it with a hole. */
    static Path resize(Path file, long size) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(size);
        }
        return file;
    }

    /** Waits until a file of the system mentions something. */
    static void awaitMention(Process process, String file, String text) throws IOException, InterruptedException {
        while (!Files.readString(Path.of(file)).contains(text)) {
            assertThat(process.isAlive()).isTrue();
            Thread.sleep(2);
        }
    }
}

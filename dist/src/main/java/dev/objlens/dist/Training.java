package dev.objlens.dist;

import dev.objlens.common.cli.Console;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs every command once, so that the JDK's ahead-of-time cache records the classes and profiles they need. */
public final class Training {
    private Training() {}

    /** Takes the file that lists the runs. */
    public static void main(String[] arguments) throws IOException {
        Path scratch = Files.createDirectories(Path.of(System.getenv("OBJLENS_CACHE")));
        // Running Main puts it in the cache; one class that is missing there has every start open the jars.
        Main.run(List.of("--version"));
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] repeated = line.strip().split(" \\* ", 2);
            for (int left = repeated.length > 1 ? Integer.parseInt(repeated[1]) : 1; left > 0; left--) {
                run(repeated[0], scratch);
            }
        }
    }

    private static void run(String line, Path scratch) throws IOException {
        if (line.startsWith("pad ")) {
            pad(line.replace("$SCRATCH", scratch.toString()).split(" ", 4));
            return;
        }
        String[] parts = line.split(" < ", 2);
        List<String> words = List.of(parts[0].split(" +", -1)).stream()
                .map(word -> word.replace("$SCRATCH", scratch.toString()))
                .toList();
        try (InputStream in = new FileInputStream(parts.length > 1 ? parts[1] : "/dev/null");
                OutputStream out = new FileOutputStream("/dev/null")) {
            if (new Console(in, out, System.err, System.getenv()).run(new Commands(), words) != 0) {
                throw new IllegalStateException("ERROR: training run failed: " + line);
            }
        }
    }

    /** The cache keeps profiles only of code that got hot, which for hashing takes more bytes than a fixture has. */
    private static void pad(String[] words) throws IOException {
        try (RandomAccessFile copy = new RandomAccessFile(words[3], "rw")) {
            copy.write(Files.readAllBytes(Path.of(words[1])));
            copy.setLength(Long.parseLong(words[2]) << 20);
        }
    }
}

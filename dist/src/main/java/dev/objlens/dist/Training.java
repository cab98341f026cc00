package dev.objlens.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.cli.Console;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Makes the runs in src/main/training, so that the JDK's ahead-of-time cache records the classes and lambdas they need.
 * Every class that it loads for itself is then loaded at each start, so it does without streams and regular expressions.
 */
final class Training {
    private Training() {}

    /** Takes the file that lists the runs. */
    static void main(String[] arguments) throws IOException, ClassNotFoundException {
        String scratch = System.getenv("OBJLENS_CACHE");
        new File(scratch).mkdirs();
        // Running Main puts it in the cache; one class that is missing there has every start open the jar.
        Main.run(List.of("--version"));
        useTheJdkAsLargeInputsDo(Path.of(arguments[0]));
        for (String line : new String(read(arguments[0]), UTF_8).split("\n", -1)) {
            List<String> words = new ArrayList<>();
            for (String word : line.split(" ", -1)) {
                if (!word.isEmpty()) {
                    words.add(word.replace("$SCRATCH", scratch));
                }
            }
            String input = takeSuffix(words, "<", "/dev/null");
            if (!words.isEmpty()) {
                run(words, input);
            }
        }
    }

    /** Loads the JDK's classes for giving up mapped pages, for sorting long arrays and for reading the clock. */
    private static void useTheJdkAsLargeInputsDo(Path anyFile) {
        try (Lifetime lifetime = new Lifetime()) {
            Bytes.map(anyFile, lifetime).release(0, 1);
        }
        int[] unsorted = new int[100];
        for (int i = 0; i < unsorted.length; i++) {
            unsorted[i] = i * 37 % unsorted.length;
        }
        Arrays.sort(unsorted);
        Instant _ = Instant.now().plus(1, ChronoUnit.NANOS);
    }

    /** If the words end in the sign and a value, removes both and returns the value. */
    private static String takeSuffix(List<String> words, String sign, String fallback) {
        if (words.size() < 2 || !words.get(words.size() - 2).equals(sign)) {
            return fallback;
        }
        String value = words.removeLast();
        words.removeLast();
        return value;
    }

    private static void run(List<String> words, String input) throws IOException, ClassNotFoundException {
        switch (words.getFirst()) {
            case "pad" -> pad(words.get(1), Long.parseLong(words.get(2)), words.get(3));
            case "load" -> {
                for (String name : words.subList(1, words.size())) {
                    Class.forName("dev.objlens." + name);
                }
            }
            default -> runCommand(words, input);
        }
    }

    private static void runCommand(List<String> words, String input) throws IOException {
        try (InputStream in = new FileInputStream(input);
                OutputStream out = new FileOutputStream("/dev/null")) {
            if (new Console(in, out, System.err, System.getenv()).run(new Commands(), List.copyOf(words)) != 0) {
                throw new IllegalStateException("ERROR: training run failed: " + String.join(" ", words));
            }
        }
    }

    /** Large files take other paths through the code, but do not belong in the repository. */
    private static void pad(String original, long mebibytes, String target) throws IOException {
        try (RandomAccessFile copy = new RandomAccessFile(target, "rw")) {
            copy.write(read(original));
            copy.setLength(mebibytes << 20);
        }
    }

    private static byte[] read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return in.readAllBytes();
        }
    }
}

package dev.objlens.testdata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The outcome of running a program, or a command inside this JVM. */
public record Run(int status, String out, String err) {
    /** A command that runs inside this JVM. */
    public interface Program {
        int run(InputStream in, OutputStream out, OutputStream err);
    }

    /** Runs a command inside this JVM. */
    public static Run capture(String input, Program program) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = program.run(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs a program with no input. */
    public static Run process(Object... command) {
        return process(
                new ProcessBuilder(Stream.of(command).map(Object::toString).toList()), "");
    }

    /** Runs a program to its end, or fails after five minutes. */
    public static Run process(ProcessBuilder builder, String input) {
        try {
            Path in = Files.writeString(Files.createTempFile("objlens", ".in"), input);
            Path out = Files.createTempFile("objlens", ".out");
            Path err = Files.createTempFile("objlens", ".err");
            Process process = builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            Files.delete(in);
            if (!process.waitFor(5, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                fail("did not end: " + builder.command());
            }
            return new Run(process.exitValue(), take(out), take(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the output, and fails the test unless the status is 0. */
    public String succeeded() {
        assertEquals(0, status, err);
        return out;
    }

    private static String take(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), UTF_8);
        Files.delete(file);
        return text;
    }
}

package dev.objlens.dist.fuzz;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What {@code bin/fuzz} gives to Jazzer. It keeps the smallest input of each kind of finding and goes on. It also keeps
 * the time, by counting ticks, so that a process that was suspended neither seems to hang nor loses its turn.
 */
public final class Campaign {
    private static final int TICKS_PER_SECOND = 10;
    private static final String NAME = System.getProperty("fuzz.target");
    private static final Path FOLDER = Path.of(System.getProperty("fuzz.folder"));
    private static final Path SCRATCH = FOLDER.resolve("scratch");
    private static final Map<String, Integer> SMALLEST = new HashMap<>();
    private static final AtomicLong EXECUTIONS = new AtomicLong();

    private static FuzzTarget target;
    private static volatile byte[] running;

    private Campaign() {}

    public static void fuzzerInitialize() throws IOException, ReflectiveOperationException {
        target = FuzzTarget.named(NAME);
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(FOLDER.resolve("corpus/seed-" + i), seeds.get(i));
            // Instrumenting the classes takes seconds, which are no part of any input's time.
            fuzzerTestOneInput(seeds.get(i));
        }
        Thread fuzzer = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                watch(fuzzer, Long.getLong("fuzz.seconds"));
                Files.createFile(FOLDER.resolve("stopped"));
                Runtime.getRuntime().halt(0);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        running = input;
        Throwable finding = Trial.findingOf(target, input, SCRATCH);
        running = null;
        EXECUTIONS.incrementAndGet();
        if (finding != null) {
            keep(kindOf(finding), finding, input);
        }
    }

    /** Replays files, and ends with status 1 if any of them is still a finding. */
    public static void main(String[] files) throws IOException, ReflectiveOperationException {
        int status = 0;
        for (String file : files) {
            long start = System.nanoTime();
            Throwable finding = Trial.findingOf(FuzzTarget.named(NAME), Files.readAllBytes(Path.of(file)), SCRATCH);
            double seconds = (System.nanoTime() - start) / 1e9;
            String verdict = finding != null ? traceOf(finding) : seconds > Trial.SECONDS_ALLOWED ? "too slow" : "fine";
            System.out.printf("%s: %.1f s: %s%n", file, seconds, verdict);
            status = verdict.equals("fine") ? status : 1;
        }
        System.exit(status);
    }

    /** Returns when the time is up, or after a hang, for which {@code bin/fuzz} starts a new JVM. */
    @SuppressWarnings("ReferenceEquality") // Each trial has an array of its own.
    private static void watch(Thread fuzzer, long seconds) throws IOException, InterruptedException {
        byte[] watched = null;
        for (long tick = 1, since = 0; tick <= seconds * TICKS_PER_SECOND; tick++) {
            Thread.sleep(1000 / TICKS_PER_SECOND);
            if (tick % TICKS_PER_SECOND == 0) {
                Files.writeString(FOLDER.resolve("progress"), tick / TICKS_PER_SECOND + " " + EXECUTIONS + "\n");
            }
            if (watched == null || watched != running) {
                watched = running;
                since = tick;
            } else if (tick - since > Trial.SECONDS_ALLOWED * TICKS_PER_SECOND) {
                Throwable hang = new AssertionError("still running after " + Trial.SECONDS_ALLOWED + " s");
                hang.setStackTrace(fuzzer.getStackTrace());
                keep("hang-" + placeOf(hang), hang, watched);
                return;
            }
        }
    }

    private static synchronized void keep(String kind, Throwable finding, byte[] input) throws IOException {
        Integer smallest = SMALLEST.get(kind);
        if (smallest == null) {
            System.err.println("FINDING " + kind + ": " + finding);
        }
        if (smallest == null || input.length < smallest) {
            SMALLEST.put(kind, input.length);
            Files.write(FOLDER.resolve("findings/" + kind), input);
            Files.writeString(FOLDER.resolve("traces/" + kind), traceOf(finding));
        }
    }

    private static String kindOf(Throwable finding) {
        String place = placeOf(finding);
        if (place.isEmpty()) {
            String words = String.valueOf(finding.getMessage()).replaceAll("\\S*/\\S*|0x\\w+|[^a-zA-Z]", "");
            place = words.substring(0, Math.min(words.length(), 50));
        }
        return finding.getClass().getSimpleName() + "-" + place;
    }

    /** Returns the innermost line of the product above the classes that all parsers share. */
    private static String placeOf(Throwable finding) {
        return Stream.of(finding.getStackTrace())
                .filter(frame -> frame.getClassName().matches("dev\\.objlens\\.(?!dist|common\\.bytes).*"))
                .map(frame -> frame.getFileName() + "-" + frame.getLineNumber())
                .findFirst()
                .orElse("");
    }

    private static String traceOf(Throwable finding) {
        StringWriter text = new StringWriter();
        finding.printStackTrace(new PrintWriter(text));
        return String.join("\n", text.toString().lines().limit(40).toList()) + "\n";
    }
}

package dev.objlens.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one name through the Java API, on the lists that {@code demangle.py} extracts. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public class DemangleBenchmark {
    @Param({"libjvm.plain", "libclang-cpp.so.22.1"})
    public String binary = "";

    private final Demangler demangler = new Demangler(Demangler.Spelling.GNU);
    private final ByteSink out = new ByteSink();
    private String[] strings = {};
    private byte[][] names = {};
    private int index;

    @Setup
    public void readNames() throws IOException {
        String work = System.getenv().getOrDefault("OBJLENS_WORK", "/var/tmp/objlens");
        strings = Files.readAllLines(Path.of(work, "names", binary + ".txt")).toArray(new String[0]);
        names = new byte[strings.length][];
        for (int i = 0; i < names.length; i++) {
            names[i] = strings[i].getBytes(UTF_8);
        }
    }

    @Benchmark
    public boolean bytes() {
        byte[] name = names[next()];
        out.truncate(0);
        return demangler.demangle(name, 0, name.length, out);
    }

    @Benchmark
    public String string() {
        return Demangler.demangle(strings[next()]);
    }

    private int next() {
        index = (index + 1) % names.length;
        return index;
    }
}

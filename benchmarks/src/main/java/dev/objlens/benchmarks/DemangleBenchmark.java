package dev.objlens.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The time for one name through the Java API, from a file that has one on each line. */
@State(Scope.Thread)
public class DemangleBenchmark {
    @Param({})
    public String file = "";

    private final Demangler demangler = new Demangler(Demangler.Spelling.GNU);
    private final ByteSink out = new ByteSink();
    private String[] strings = {};
    private byte[][] names = {};
    private int index;

    @Setup
    public void readNames() throws IOException {
        strings = Files.readAllLines(Path.of(file)).toArray(new String[0]);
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

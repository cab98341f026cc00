package dev.objlens.benchmarks;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Lookup;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Lookups in units that are already decoded, with the function, file and line of every inlined frame. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class LookupBenchmark {
    @Param({})
    public String file;

    private Symbolizer symbolizer;
    private FrameCursor cursor;

    @Setup
    public void open(AddressList addresses) {
        symbolizer = Symbolizer.open(Path.of(file), SymbolizerOptions.standard().withoutIndex());
        cursor = symbolizer.cursor();
        long found = symbolizer.lookup(addresses.all()).stream()
                .filter(Lookup.Found.class::isInstance)
                .count();
        if (found < 0.98 * addresses.all().length) {
            throw new IllegalStateException("only " + found + " of the addresses lie in " + file);
        }
    }

    @TearDown
    public void close() {
        symbolizer.close();
    }

    @Benchmark
    public void cursor(AddressList addresses, Blackhole sink) {
        for (boolean more = cursor.moveTo(addresses.next()); more; more = cursor.moveToCaller()) {
            sink.consume(cursor.function());
            sink.consume(cursor.file());
            sink.consume(cursor.line());
        }
    }

    @Benchmark
    public Lookup records(AddressList addresses) {
        return symbolizer.lookup(addresses.next());
    }
}

package dev.objlens.benchmarks;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Lookup;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.object.Section;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Warm lookups of random addresses in functions, with the function, file and line of every inlined frame. Needs the corpus. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseTransparentHugePages")
@SuppressWarnings("NullAway.Init")
public class LookupBenchmark {
    @Param("libjvm.plain")
    public String file;

    /** How many random addresses are asked in turn. The more, the less of the tables stays in the processor's cache. */
    @Param({"1000", "10000", "100000", "1000000"})
    public int distinct;

    private Symbolizer symbolizer;
    private FrameCursor cursor;
    private long[] addresses;
    private int next;

    @Setup
    public void open() {
        Path corpus = Path.of(System.getenv().getOrDefault("OBJLENS_WORK", "/var/tmp/objlens"), "corpus");
        symbolizer = Symbolizer.open(
                corpus.resolve(file), SymbolizerOptions.standard().withoutIndex());
        cursor = symbolizer.cursor();
        Section text = symbolizer.sections().stream()
                .filter(section -> section.kind() == Section.Kind.CODE)
                .max(Comparator.comparingLong(Section::size))
                .orElseThrow();
        addresses = new SplittableRandom(1)
                .longs(text.address(), text.address() + text.size())
                .filter(address -> symbolizer.lookup(address) instanceof Lookup.Found found
                        && found.frames().getLast().function() != null)
                .limit(distinct)
                .toArray();
    }

    @TearDown
    public void close() {
        symbolizer.close();
    }

    @Benchmark
    public void cursor(Blackhole sink) {
        if (cursor.moveTo(nextAddress())) {
            do {
                sink.consume(cursor.function());
                sink.consume(cursor.file());
                sink.consume(cursor.line());
            } while (cursor.moveToCaller());
        }
    }

    @Benchmark
    public Lookup records() {
        return symbolizer.lookup(nextAddress());
    }

    private long nextAddress() {
        next = next + 1 == addresses.length ? 0 : next + 1;
        return addresses[next];
    }
}

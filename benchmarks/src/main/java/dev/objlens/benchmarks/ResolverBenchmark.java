package dev.objlens.benchmarks;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.object.Segment;
import dev.objlens.profiler.AddressSpace;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.ResolverOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Names stacks of random addresses, as a profiler does while it runs, in a program loaded at its link addresses. */
@State(Scope.Thread)
public class ResolverBenchmark {
    @Param({})
    public String file = "";

    private final Resolver resolver = new Resolver(ResolverOptions.standard());
    private final AddressSpace space = new AddressSpace();
    private final long[] stack = new long[16];

    @Setup
    public void load(AddressList addresses) {
        try (Symbolizer symbolizer = Symbolizer.open(Path.of(file))) {
            for (Segment segment : symbolizer.segments()) {
                space.add(new Mapping(
                        segment.address(),
                        segment.address() + segment.fileSize(),
                        segment.fileOffset(),
                        Image.file(file)));
            }
        }
        if (resolver.resolve(space, addresses.all()).stream().anyMatch(location -> location.reason() != null)) {
            throw new IllegalStateException("some of the addresses do not lie in " + file);
        }
    }

    @TearDown
    public void close() {
        resolver.close();
    }

    @Benchmark
    public List<Location> stack(AddressList addresses) {
        Arrays.setAll(stack, _ -> addresses.next());
        return resolver.resolveStack(space, stack);
    }
}

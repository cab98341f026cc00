package dev.objlens.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The addresses that the peer is asked too, from a file with one on each line. */
@State(Scope.Thread)
public class AddressList {
    @Param({})
    public String addresses = "";

    private long[] values = {};
    private int next;

    @Setup
    public void read() throws IOException {
        values = Files.readAllLines(Path.of(addresses)).stream()
                .mapToLong(line -> Long.parseUnsignedLong(line.substring("0x".length()), 16))
                .toArray();
    }

    long[] all() {
        return values;
    }

    long next() {
        next = next + 1 == values.length ? 0 : next + 1;
        return values[next];
    }
}

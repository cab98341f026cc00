package dev.objlens.benchmarks;

import dev.objlens.stackmap.RecordFinder;
import dev.objlens.stackmap.StackMaps;
import dev.objlens.stackmap.Statepoint;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Lookups by return address, in random order, in a table of 100,000 statepoints in native memory. */
@State(Scope.Thread)
public class StackMapLookup {
    private static final int RECORDS = 100_000;
    private static final int PER_FUNCTION = 4;
    private static final int CONSTANT = 4;
    private static final int INDIRECT = 3;

    private final long[] queries = new long[1 << 20];
    private final RecordFinder finder;
    private final Statepoint statepoint = new Statepoint();
    private int next;

    public StackMapLookup() {
        Random random = new Random(1);
        ByteBuffer out = ByteBuffer.allocateDirect(RECORDS * 160).order(ByteOrder.nativeOrder());
        out.put((byte) 3).position(4).putInt(RECORDS / PER_FUNCTION).putInt(0).putInt(RECORDS);
        long[] addresses = new long[RECORDS];
        long function = 0x7f00_0000_0000L;
        for (int record = 0; record < RECORDS; record += PER_FUNCTION) {
            function += 16L * random.nextInt(16, 64);
            out.putLong(function).putLong(64).putLong(PER_FUNCTION);
            Arrays.fill(addresses, record, record + PER_FUNCTION, function);
        }
        for (int record = 0; record < RECORDS; record++) {
            int offset = record % PER_FUNCTION * 64 + random.nextInt(64);
            addresses[record] += offset;
            int locations = 3 + 2 * random.nextInt(1, 4);
            out.putLong(record).putInt(offset).putShort((short) 0).putShort((short) locations);
            for (int i = 0; i < locations; i++) {
                out.put((byte) (i < 3 ? CONSTANT : INDIRECT)).put((byte) 0).putShort((short) 8);
                out.putShort((short) 7).putShort((short) 0).putInt(i < 3 ? 0 : 8 * i);
            }
            out.position(((out.position() + 7) & -8) + 8);
        }
        finder = StackMaps.parse(MemorySegment.ofBuffer(out.flip())).finder();
        Arrays.setAll(queries, _ -> addresses[random.nextInt(RECORDS)]);
    }

    /** The lookup alone. */
    @Benchmark
    public void find() {
        if (!finder.find(nextAddress())) {
            throw new IllegalStateException("a record is missing");
        }
    }

    /** Does all that a collector does for one frame: finds the record, decodes it and reads every root's slot. */
    @Benchmark
    public long findRoots() {
        if (!finder.find(nextAddress()) || !statepoint.decode(finder)) {
            throw new IllegalStateException("a statepoint is missing");
        }
        long sum = finder.stackSize();
        for (int pair = 0; pair < statepoint.pairCount(); pair++) {
            sum += finder.offset(statepoint.base(pair));
            sum += finder.offset(statepoint.derived(pair));
        }
        return sum;
    }

    private long nextAddress() {
        return queries[next++ & (queries.length - 1)];
    }
}

package dev.objlens.spark;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongArrayList;
import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a build's addresses that one task looks up. Most builds have only the shard 0. */
record Shard(String build, int number) implements Comparable<Shard>, Serializable {
    /** A split build is dealt out in blocks of 64 KiB, so that a task decodes mostly different compilation units. */
    private static final int BLOCK_BITS = 16;

    /** Counts within about 3%, in under a kilobyte for each build. */
    private static final int COUNT_PRECISION = 10;

    private static final Comparator<Shard> ORDER =
            Comparator.comparing(Shard::build).thenComparingInt(Shard::number);

    /**
     * Returns how many shards each build needs, for about {@code size} distinct addresses in each. The result does not
     * depend on the order of the requests, so a task that runs again splits alike.
     */
    static Map<String, Integer> counts(Iterator<Request> requests, long size) {
        Map<String, HyperLogLog> distinct = new HashMap<>();
        requests.forEachRemaining(request -> {
            HyperLogLog sketch = distinct.computeIfAbsent(request.build(), _ -> HyperLogLog.create(COUNT_PRECISION));
            for (long address : request.addresses()) {
                sketch.add(BitMixer.mix64(address));
            }
        });
        Map<String, Integer> counts = new HashMap<>();
        distinct.forEach((build, sketch) -> counts.put(build, (int) (sketch.getDistinctCountEstimate() / size) + 1));
        return counts;
    }

    /** Deals a request's addresses out to its build's {@code count} shards. */
    static Map<Shard, Request> split(Request request, int count) {
        Map<Integer, LongArrayList> dealt = new HashMap<>();
        for (long address : request.addresses()) {
            dealt.computeIfAbsent(Math.floorMod(BitMixer.mix(address >>> BLOCK_BITS), count), _ -> new LongArrayList())
                    .add(address);
        }
        Map<Shard, Request> parts = new HashMap<>();
        dealt.forEach((number, addresses) -> parts.put(
                new Shard(request.build(), number),
                new Request(request.partition(), request.build(), addresses.toArray())));
        return parts;
    }

    @Override
    public int compareTo(Shard other) {
        return ORDER.compare(this, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shard shard && compareTo(shard) == 0;
    }

    /** Spark picks the task by this, so a build's shards go to consecutive tasks. */
    @Override
    public int hashCode() {
        return build.hashCode() + number;
    }
}

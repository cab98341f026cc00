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

    private static final Comparator<Shard> ORDER =
            Comparator.comparing(Shard::build).thenComparingInt(Shard::number);

    /**
     * Returns how many shards each build needs, for the work of about {@code size} lookups in each. The result does not
     * depend on the order of the requests, so a task that runs again splits alike.
     */
    static Map<String, Integer> counts(Iterator<Request> requests, long size) {
        Map<String, Demand> demands = new HashMap<>();
        requests.forEachRemaining(request ->
                demands.computeIfAbsent(request.build(), _ -> new Demand()).add(request.addresses()));
        Map<String, Integer> counts = new HashMap<>();
        demands.forEach((build, demand) -> counts.put(build, (int) (demand.lookups() / size) + 1));
        return counts;
    }

    /** What all partitions ask of one build. */
    private static final class Demand {
        /** Looking an address up costs about as much as packing this many known answers. */
        private static final int ANSWERS_PER_LOOKUP = 40;

        /** Counts within about 3%, in under a kilobyte. */
        private final HyperLogLog distinct = HyperLogLog.create(10);

        private long answers;

        void add(long[] addresses) {
            answers += addresses.length;
            for (long address : addresses) {
                distinct.add(BitMixer.mix64(address));
            }
        }

        double lookups() {
            return Math.max(distinct.getDistinctCountEstimate(), (double) answers / ANSWERS_PER_LOOKUP);
        }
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

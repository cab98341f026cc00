package dev.objlens.spark;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Collects the distinct addresses of one partition of the input. */
final class PartitionRequests implements RowAddresses.Mapping {
    private final Map<UTF8String, LongHashSet> byBuild = new HashMap<>();

    private PartitionRequests() {}

    static List<Request> of(int partition, Iterator<InternalRow> rows, RowAddresses addresses) {
        PartitionRequests collected = new PartitionRequests();
        rows.forEachRemaining(row -> addresses.map(row, collected));
        List<Request> requests = new ArrayList<>();
        collected.byBuild.forEach((build, distinct) -> {
            // Neighbours share their compilation unit and most of their names.
            long[] sorted = distinct.toArray();
            Arrays.sort(sorted);
            for (int from = 0; from < sorted.length; from += Request.LIMIT) {
                int to = Math.min(from + Request.LIMIT, sorted.length);
                requests.add(new Request(partition, build.toString(), Arrays.copyOfRange(sorted, from, to)));
            }
        });
        return requests;
    }

    @Override
    public @Nullable InternalRow of(UTF8String build, long address) {
        LongHashSet distinct = byBuild.get(build);
        if (distinct == null) {
            distinct = new LongHashSet();
            byBuild.put(build.copy(), distinct);
        }
        distinct.add(address);
        return null;
    }
}

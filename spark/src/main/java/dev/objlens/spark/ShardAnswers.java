package dev.objlens.spark;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replies to requests that come sorted by shard. It keeps one shard's answers, so each address is looked up once. */
final class ShardAnswers {
    /** Twice a usual shard. Only addresses that crowd into a few blocks, or that came late, are more. */
    private static final long MOST_KNOWN = 2 * FleetSymbolizer.SHARD_SIZE;

    private final BatchLookup lookup;
    private final LongObjectHashMap<Answer> known = new LongObjectHashMap<>();
    private @Nullable Shard current;

    ShardAnswers(BatchLookup lookup) {
        this.lookup = lookup;
    }

    Reply reply(Shard shard, long[] addresses) {
        if (!shard.equals(current) || known.size() > MOST_KNOWN) {
            known.release();
            current = shard;
        }
        try {
            long[] unknown = Arrays.stream(addresses)
                    .filter(address -> !known.containsKey(address))
                    .toArray();
            List<Answer> found = unknown.length == 0 ? List.of() : lookup.lookUp(shard.build(), unknown);
            for (int i = 0; i < unknown.length; i++) {
                known.put(unknown[i], found.get(i));
            }
            return Reply.of(
                    shard.build(),
                    addresses,
                    Arrays.stream(addresses).mapToObj(known::get).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.objlens.common.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class UnsignedKeysTest {
    @Property(seed = "1", tries = 200)
    void ordersAsAStableUnsignedSortDoes(@ForAll @Size(max = 3000) long[] keys) {
        int[] expected = IntStream.range(0, keys.length)
                .boxed()
                .sorted((a, b) -> Long.compareUnsigned(keys[a], keys[b]))
                .mapToInt(Integer::intValue)
                .toArray();
        assertThat(UnsignedKeys.order(keys, keys.length)).isEqualTo(expected);
    }

    @Property(seed = "2", tries = 200)
    void floorIsTheLastKeyThatIsNotGreater(@ForAll long[] keys, @ForAll long key) {
        long[] sorted = LongStream.of(keys)
                .boxed()
                .sorted(Long::compareUnsigned)
                .mapToLong(k -> k)
                .toArray();
        long notGreater = LongStream.of(keys)
                .filter(k -> Long.compareUnsigned(k, key) <= 0)
                .count();
        assertThat(UnsignedKeys.floor(sorted, sorted.length, key)).isEqualTo(notGreater - 1);
    }
}

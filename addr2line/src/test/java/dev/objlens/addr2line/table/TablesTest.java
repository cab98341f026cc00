package dev.objlens.addr2line.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.addr2line.names.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TablesTest {
    private static final Catalog UNUSED = new Catalog() {
        @Override
        public Function function(long key) {
            throw new AssertionError();
        }

        @Override
        public SourceFile file(int number) {
            throw new AssertionError();
        }
    };

    @Property(seed = "1", tries = 300)
    void theRangeThatStartsLastWinsAndOfEqualsTheFirstAdded(@ForAll long seed) {
        Random random = new Random(seed);
        long base = random.nextBoolean() ? Long.MAX_VALUE - 20 : -70;
        Ranges ranges = new Ranges();
        for (int i = random.nextInt(12); i > 0; i--) {
            long start = base + random.nextInt(40);
            ranges.add(start, start + random.nextInt(25), i);
        }
        RangeMap map = RangeMap.of(ranges);
        for (int offset = 0; offset < 69; offset++) {
            int winner = -1;
            for (int i = 0; i < ranges.size(); i++) {
                boolean covers = ranges.start(i) - base <= offset && offset < ranges.end(i) - base;
                winner = covers && (winner < 0 || ranges.start(i) - base > ranges.start(winner) - base) ? i : winner;
            }
            assertThat(map.valueAt(base + offset)).isEqualTo(winner < 0 ? RangeMap.NONE : ranges.value(winner));
        }
    }

    @Property(seed = "2", tries = 200)
    void packingKeepsEveryFieldAtAnyWidth(@ForAll long seed) {
        Random random = new Random(seed);
        int dropped = random.nextInt(32);
        CodeTableBuilder builder = new CodeTableBuilder();
        long function = random.nextLong() >>> (8 + dropped);
        int scope = builder.addScope(3, 0, 7, -1, 0, 5, function);
        List<int[]> rows = new ArrayList<>();
        int size = 0;
        for (int i = 1 + random.nextInt(60); i > 0; i--) {
            int[] row = {size, random.nextInt() >>> dropped, random.nextInt() >>> dropped, random.nextInt() >>> dropped
            };
            builder.addRow(size, scope, 0, row[1], row[2], row[3]);
            rows.add(row);
            size += 1 + random.nextInt(random.nextInt(5) == 0 ? 5000 : 6);
        }
        long start = random.nextLong();
        CodeTable table = builder.build(start, size, true, UNUSED);

        for (int i = 0; i < rows.size(); i++) {
            int[] row = rows.get(i);
            int last = (i + 1 < rows.size() ? rows.get(i + 1)[0] : size) - 1;
            int found = table.rowAt(start + row[0]);
            assertThat(table.rowAt(start + last)).isEqualTo(found);
            assertThat(new int[] {
                        table.rowOffset(found),
                        table.line(found, table.head(found)),
                        table.column(found, table.head(found)),
                        table.discriminator(found, table.head(found))
                    })
                    .isEqualTo(row);
        }
        assertThat(table.functionKey(scope)).isEqualTo(function);
        assertThat(table.line(~scope, table.head(~scope))).isEqualTo(-1);
        assertThat(table.scopeOffset(scope)).isEqualTo(3);
        assertThat(table.covers(start + size)).isFalse();
    }
}

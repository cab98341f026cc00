package dev.objlens.stackmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.objlens.common.bytes.Lifetime;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordFinderTest {
    private record Written(long id, long stackSize, int locations) {}

    @Property(tries = 60, seed = "4")
    void findsExactlyTheRecordsWrittenAtEachAddress(@ForAll long seed, @ForAll boolean bigEndian) {
        Random random = new Random(seed);
        ByteBuffer out = ByteBuffer.allocate(1 << 18).order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        long base = random.nextLong() & -4096;
        Map<Long, List<Written>> written = new HashMap<>();
        for (int tables = random.nextInt(4); tables > 0; tables--) {
            writeTable(out, random, base, written);
            out.position(out.position() + 8 * random.nextInt(3));
        }
        RecordFinder finder =
                StackMaps.parse(MemorySegment.ofBuffer(out.flip()), out.order()).finder();
        for (long address = base; address != base + 1200; address++) {
            List<Written> found = new ArrayList<>();
            for (boolean more = finder.find(address); more; more = finder.findNext()) {
                found.add(new Written(finder.id(), finder.stackSize(), finder.locationCount()));
                assertThat(finder.function().address() + finder.instructionOffset())
                        .isEqualTo(address);
            }
            assertThat(found).isEqualTo(written.getOrDefault(address, List.of()));
        }
    }

    @Test
    void liveMemoryIsViewedAndNotCopied() {
        ByteBuffer table = ByteBuffer.allocate(64).order(ByteOrder.nativeOrder());
        table.put((byte) 3).position(4).putInt(1).putInt(0).putInt(1);
        table.putLong(0x1000).putLong(-1).putLong(1).putLong(7).putInt(5);
        RecordFinder finder;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_BYTE, table.array());
            finder = StackMaps.parse(memory).finder();
            memory.set(ValueLayout.JAVA_LONG_UNALIGNED, 40, 8);
            assertThat(finder.find(0x1005)).isTrue();
            assertThat(finder.id()).isEqualTo(8);
            assertThat(finder.stackSize()).isEqualTo(StackMapFunction.DYNAMIC);
        }
        assertThatThrownBy(finder::id).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void whatALoaderWroteToAPrivateMappingIsKept(@TempDir Path folder) throws IOException {
        int records = 70_000;
        ByteBuffer table = ByteBuffer.allocate(40 + 24 * records).order(ByteOrder.nativeOrder());
        table.put((byte) 3).putInt(4, 1).putInt(12, records).putLong(32, records);
        Path file = Files.write(folder.resolve("table"), table.array());
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment loaded = channel.map(FileChannel.MapMode.PRIVATE, 0, channel.size(), arena);
            loaded.set(ValueLayout.JAVA_LONG, 16, 0x7000);
            assertThat(StackMaps.parse(loaded.asReadOnly()).finder().find(0x7000))
                    .isTrue();
        }
    }

    @Test
    void lookupAndDecodingAllocateNothing() {
        try (Lifetime lifetime = new Lifetime()) {
            RecordFinder finder = StackMaps.open(Cases.special("exe"), lifetime).finder();
            Statepoint statepoint = new Statepoint();
            ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long sum = 0;
            long before = 0;
            for (int i = 0; i <= 10_000; i++) {
                if (finder.find(0x20136b) && statepoint.decode(finder)) {
                    sum += finder.stackSize()
                            + finder.offset(statepoint.base(0))
                            + finder.constant(statepoint.deopt(0));
                }
                before = i == 0 ? thread.getCurrentThreadAllocatedBytes() : before;
            }
            // Less than a byte per lookup leaves room for what the JVM allocates once.
            assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000);
            assertThat(sum).isEqualTo(10_001L * (24 + 8 - 7));
            assertThat(finder.find(0x20136c)).isFalse();
            assertThatThrownBy(finder::id).isInstanceOf(IllegalStateException.class);
        }
    }

    private static void writeTable(ByteBuffer out, Random random, long base, Map<Long, List<Written>> written) {
        int[] counts = random.ints(1 + random.nextInt(40), 0, 9).toArray();
        long[] addresses = random.longs(counts.length, 0, 1000)
                .map(offset -> base + offset)
                .toArray();
        out.put((byte) 3)
                .position(out.position() + 3)
                .putInt(counts.length)
                .putInt(0)
                .putInt(Arrays.stream(counts).sum());
        for (int function = 0; function < counts.length; function++) {
            out.putLong(addresses[function]).putLong(8L * function).putLong(counts[function]);
        }
        for (int function = 0; function < counts.length; function++) {
            for (int i = 0; i < counts[function]; i++) {
                Written record = new Written(random.nextLong(), 8L * function, random.nextInt(6));
                int offset = random.nextInt(20);
                int liveOuts = random.nextInt(4);
                out.putLong(record.id()).putInt(offset).putShort((short) 0).putShort((short) record.locations());
                out.position((out.position() + 12 * record.locations() + 7) & -8);
                out.putShort((short) 0).putShort((short) liveOuts);
                out.position((out.position() + 4 * liveOuts + 7) & -8);
                written.computeIfAbsent(addresses[function] + offset, _ -> new ArrayList<>())
                        .add(record);
            }
        }
    }
}

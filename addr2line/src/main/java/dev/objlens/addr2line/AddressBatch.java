package dev.objlens.addr2line;

import dev.objlens.addr2line.program.Layout;
import dev.objlens.addr2line.program.Program;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.object.Section;
import dev.objlens.common.util.UnsignedKeys;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a batch's addresses, each with its index in the batch. */
final class AddressBatch {
    private final long[] addresses;
    private final int[] indexes;
    private int count;

    private AddressBatch(int capacity) {
        addresses = new long[capacity];
        indexes = new int[capacity];
    }

    /**
     * Does {@link Symbolizer#forEach}. Addresses outside the code stay away from the debug data, where a miss is
     * costly.
     *
     * @param keepsTables tells when a caller that takes sparse tables needs them kept; null to keep whole tables
     */
    static void visit(
            Program program,
            Resources resources,
            long[] stated,
            int count,
            Supplier<? extends IntConsumer> newAction,
            @Nullable BooleanSupplier keepsTables) {
        Layout layout = program.layout();
        AddressBatch code = new AddressBatch(count);
        AddressBatch other = null;
        for (int i = 0; i < count; i++) {
            Section section = layout.sectionOfStated(stated[i]);
            if (section != null && section.kind() == Section.Kind.CODE) {
                code.add(stated[i] - section.statedAddress() + section.address(), i);
            } else {
                other = other != null ? other : new AddressBatch(count - i);
                other.add(stated[i], i);
            }
        }
        code.visit(program.source(), resources, newAction, keepsTables);
        if (other != null) {
            other.visit(DebugSource.NONE, resources, newAction, keepsTables);
        }
    }

    private void add(long address, int index) {
        addresses[count] = address;
        indexes[count++] = index;
    }

    private void visit(
            DebugSource source,
            Resources resources,
            Supplier<? extends IntConsumer> newAction,
            @Nullable BooleanSupplier keepsTables) {
        int[] order = UnsignedKeys.order(addresses, count);
        long[] sorted = new long[count];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = addresses[order[i]];
            order[i] = indexes[order[i]];
        }
        source.visit(sorted, resources, () -> new Runs(order, newAction.get(), keepsTables));
    }

    /** Passes on positions in the sorted addresses as indexes into the batch. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Runs(
            int[] indexes, IntConsumer action, @Nullable BooleanSupplier keeps) implements DebugSource.RunVisitor {
        @Override
        public void visit(int from, int to) {
            for (int i = from; i < to; i++) {
                action.accept(indexes[i]);
            }
        }

        @Override
        public boolean keepsTables() {
            return keeps == null || keeps.getAsBoolean();
        }

        @Override
        public boolean takesSparseTables() {
            return keeps != null;
        }
    }
}

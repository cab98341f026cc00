package dev.objlens.addr2line;

import dev.objlens.addr2line.program.Layout;
import dev.objlens.addr2line.program.Program;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.common.object.Section;
import dev.objlens.common.util.UnsignedKeys;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Some of a batch's addresses, with their indexes in it. */
final class AddressBatch {
    private final long[] addresses;
    private final int[] indexes;
    private int count;

    private AddressBatch(int capacity) {
        addresses = new long[capacity];
        indexes = new int[capacity];
    }

    /** Addresses outside the code stay away from the debug data, where a miss can be costly. */
    static void visit(Program program, long[] stated, int count, Supplier<? extends IntConsumer> newAction) {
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
        code.visit(program.source(), newAction);
        if (other != null) {
            other.visit(DebugSource.NONE, newAction);
        }
    }

    private void add(long address, int index) {
        addresses[count] = address;
        indexes[count++] = index;
    }

    private void visit(DebugSource source, Supplier<? extends IntConsumer> newAction) {
        int[] order = UnsignedKeys.order(addresses, count);
        long[] sorted = new long[count];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = addresses[order[i]];
            order[i] = indexes[order[i]];
        }
        source.visit(sorted, () -> {
            IntConsumer action = newAction.get();
            return (from, to) -> {
                for (int i = from; i < to; i++) {
                    action.accept(order[i]);
                }
            };
        });
    }
}

package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.cli.Output;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Formats a long run of numbered items in parts, on all cores. */
final class Parts {
    /** Makes a part of under a megabyte: much smaller ones have the threads wait for their turns. */
    static final int ITEMS = 2048;

    /** Formats the items of one part. */
    interface Formatter {
        void format(int first, int count, ByteSink text, Faults faults);
    }

    private Parts() {}

    /** Each thread takes one formatter. A run of no items still has one part. */
    static void write(Output out, int items, Faults faults, Supplier<Formatter> newFormatter) {
        if (items <= ITEMS) {
            newFormatter.get().format(0, items, out.sink(), faults);
            out.flushIfFull();
            return;
        }
        @Nullable FormatException[] found = new FormatException[Math.ceilDiv(items, ITEMS)];
        out.writeInParallel(found.length, () -> {
            Formatter formatter = newFormatter.get();
            return (part, text) -> {
                Faults partFaults = new Faults();
                formatter.format(part * ITEMS, Math.min(ITEMS, items - part * ITEMS), text, partFaults);
                found[part] = partFaults.first();
            };
        });
        for (FormatException fault : found) {
            faults.add(fault);
        }
    }
}

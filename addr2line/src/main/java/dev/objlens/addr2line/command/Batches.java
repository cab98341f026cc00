package dev.objlens.addr2line.command;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.cli.Output;
import java.util.function.Supplier;

/** Writes the answers to a batch of requests in their order, formatting a large batch on all cores. */
final class Batches {
    private static final int PART = 256;

    /** Formats answers, on one thread. */
    interface Formatter {
        void format(int request, ByteSink out);
    }

    private final Output out;
    private final Supplier<Formatter> newFormatter;
    private final Formatter own;

    Batches(Output out, Supplier<Formatter> newFormatter) {
        this.out = out;
        this.newFormatter = newFormatter;
        this.own = newFormatter.get();
    }

    void answer(int requests) {
        if (requests <= PART) {
            for (int request = 0; request < requests; request++) {
                own.format(request, out.sink());
            }
            return;
        }
        out.writeInParallel(Math.ceilDiv(requests, PART), () -> {
            Formatter formatter = newFormatter.get();
            return (part, sink) -> {
                for (int request = part * PART; request < Math.min(requests, (part + 1) * PART); request++) {
                    formatter.format(request, sink);
                }
            };
        });
    }
}

package dev.objlens.addr2line.command;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.cli.Output;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Writes the answers to a batch of requests in their order, formatting a large batch on all cores. */
final class Batches {
    private static final int PART = 256;
    /** As many as a client sends at once when it waits for each answer. */
    private static final int FEW = 4;

    private static final int HELD_ANSWERS = 1 << 17;

    /** Formats answers, on one thread. */
    interface Formatter {
        void format(int request, ByteSink out);
    }

    /** Passes each index below {@code count}, counted from {@code first}, to an action, in any order on any thread. */
    interface Schedule {
        void visit(int first, int count, Supplier<IntConsumer> newAction);
    }

    private final Output out;
    private final Supplier<Formatter> newFormatter;
    private final Formatter own;

    Batches(Output out, Supplier<Formatter> newFormatter) {
        this.out = out;
        this.newFormatter = newFormatter;
        this.own = newFormatter.get();
    }

    /** Answers requests for the addresses of one file. Each is formatted while its tables and names are in the cache. */
    void answer(Symbolizer symbolizer, long[] addresses, int requests) {
        answer(
                requests,
                (first, count, newAction) ->
                        symbolizer.forEach(Arrays.copyOfRange(addresses, first, first + count), count, newAction));
    }

    void answer(int requests, Schedule schedule) {
        if (requests <= FEW) {
            answer(requests);
            return;
        }
        for (int first = 0; first < requests; first += HELD_ANSWERS) {
            int count = Math.min(HELD_ANSWERS, requests - first);
            HeldAnswers answers = new HeldAnswers(first, count);
            schedule.visit(first, count, () -> answers.collector(newFormatter.get()));
            answers.writeTo(out);
        }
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

package dev.objlens.addr2line.command;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.cli.Output;
import java.util.function.IntConsumer;

/** Answers that were formatted in any order on any thread, held until they can be written in the order asked. */
final class HeldAnswers {
    private static final int FIRST_BLOCK = 32 << 10;
    private static final int LARGEST_BLOCK = 1 << 20;

    private final int firstRequest;
    private final ByteSink[] blocks;
    /** For each answer, its start in its block above its length. */
    private final long[] places;

    HeldAnswers(int firstRequest, int count) {
        this.firstRequest = firstRequest;
        this.blocks = new ByteSink[count];
        this.places = new long[count];
    }

    /** Returns what formats answers, by their index here, for one thread. */
    IntConsumer collector(Batches.Formatter formatter) {
        return new IntConsumer() {
            private int capacity = FIRST_BLOCK;
            private ByteSink block = new ByteSink(capacity);

            @Override
            public void accept(int index) {
                if (block.size() > capacity - capacity / 16) {
                    capacity = Math.min(capacity * 4, LARGEST_BLOCK);
                    block = new ByteSink(capacity);
                }
                int start = block.size();
                formatter.format(firstRequest + index, block);
                blocks[index] = block;
                places[index] = (long) start << 32 | (block.size() - start);
            }
        };
    }

    void writeTo(Output out) {
        ByteSink sink = out.sink();
        for (int index = 0; index < places.length; index++) {
            sink.put(blocks[index].array(), (int) (places[index] >>> 32), (int) places[index]);
            out.flushIfFull();
        }
    }
}

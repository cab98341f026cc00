package dev.objlens.profiler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** An event's stacks from the thread's name to the leaf, sorted. A frame is the rank of its label among all. */
final class FoldedStacks {
    /** The weights are its counts. */
    final StackTable table;

    /** The table's rows in order. */
    final int[] rows;

    /** By rank. */
    final Labels.Label[] labels;

    /** By rank, what the labels were told apart and sorted by. */
    final byte[][] texts;

    private final Style style;
    private final Labels numbers;
    private final int[] ranks;
    private int[] path = new int[256];

    FoldedStacks(Profile profile, Sites sites, Event event, Style style, Function<Labels.Label, String> text) {
        this.style = style;
        numbers = new Labels(sites, style, text);
        StackTable stacks = profile.stacks();
        Map<String, Integer> threads = new HashMap<>();
        for (int row = 0; row < stacks.rows(); row++) {
            threads.computeIfAbsent(profile.thread(row), numbers::ofThread);
        }
        byte[][] unsorted = new byte[numbers.count()][];
        Arrays.setAll(unsorted, label -> text.apply(numbers.get(label)).getBytes(UTF_8));
        int[] order =
                IndirectSort.mergesort(0, unsorted.length, (a, b) -> Arrays.compareUnsigned(unsorted[a], unsorted[b]));
        ranks = new int[order.length];
        labels = new Labels.Label[order.length];
        texts = new byte[order.length][];
        for (int rank = 0; rank < order.length; rank++) {
            ranks[order[rank]] = rank;
            labels[rank] = numbers.get(order[rank]);
            texts[rank] = unsorted[order[rank]];
        }
        table = new StackTable(style.heap());
        for (int row : profile.rowsOf(event)) {
            String thread = profile.thread(row);
            path[0] = ranks[threads.getOrDefault(thread, 0)];
            int length = fold(stacks, row, !thread.isEmpty() || stacks.length(row) == 0 ? 1 : 0);
            table.add(0, path, length, style.weight(event, stacks, row), 0);
        }
        rows = IndirectSort.mergesort(0, table.rows(), table::compare);
    }

    /** Puts a stack's frames into the path from an index on, and returns their end. */
    private int fold(StackTable stacks, int row, int from) {
        int[] items = stacks.items(row);
        int length = from;
        for (int start = stacks.start(row), at = start + stacks.length(row) - 1; at >= start; at--) {
            int[] frames = numbers.of(items[at]);
            if (length + frames.length > path.length) {
                style.heap().take(2L * Integer.BYTES * (length + frames.length), "inlined frames");
                path = Arrays.copyOf(path, 2 * (length + frames.length));
            }
            for (int frame = frames.length - 1; frame >= 0; frame--) {
                path[length++] = ranks[frames[frame]];
            }
        }
        return length;
    }
}

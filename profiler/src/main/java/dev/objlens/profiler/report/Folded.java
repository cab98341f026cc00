package dev.objlens.profiler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.cli.Output;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackTable;
import java.util.Arrays;

/** Folded stacks, as {@code flamegraph.pl} reads them: a line for each stack, from the root, sorted by frames. */
public final class Folded {
    private Folded() {}

    /** Takes whether to mark inlined, kernel and generated frames with the usual suffixes. */
    public static void write(Profile profile, Sites sites, Event event, Style style, boolean annotates, Output out) {
        Labels labels = new Labels(sites, style, label -> text(label, annotates));
        StackTable stacks = labels.fold(profile, event);
        byte[][] texts = new byte[labels.count()][];
        Arrays.setAll(texts, label -> text(labels.get(label), annotates).getBytes(UTF_8));
        int[] order = IndirectSort.mergesort(0, stacks.rows(), (a, b) -> {
            int at = stacks.mismatch(a, b);
            return at < 0 || at == stacks.length(a) || at == stacks.length(b)
                    ? stacks.length(a) - stacks.length(b)
                    : Arrays.compareUnsigned(texts[stacks.item(a, at)], texts[stacks.item(b, at)]);
        });
        for (int row : order) {
            if (stacks.count(row) != 0) {
                writeLine(stacks, row, texts, out.sink());
                out.flushIfFull();
            }
        }
    }

    private static void writeLine(StackTable stacks, int row, byte[][] texts, ByteSink line) {
        int length = stacks.length(row);
        for (int i = 0; i < length; i++) {
            line.put(texts[stacks.item(row, i)]).put(i + 1 < length ? ';' : ' ');
        }
        line.decimal(stacks.count(row)).put('\n');
    }

    private static String text(Labels.Label label, boolean annotates) {
        String suffix = switch (label.kind()) {
            case INLINED -> "_[i]";
            case KERNEL -> "_[k]";
            case GENERATED -> "_[j]";
            case THREAD, NATIVE -> "";
        };
        String text = label.text().replace(';', ':');
        return annotates ? text + suffix : text;
    }
}

package dev.objlens.profiler.samples;

import dev.objlens.common.util.HeapShare;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Samples summed by event, thread name and stack. It grows with the distinct stacks, not with the samples. */
public final class Profile implements Consumer<Sample> {
    private record Context(Event event, String thread) {}

    private static final int CONTEXT_BYTES = 160;

    private final HeapShare heap;
    private final StackTable stacks;
    private final List<Context> contexts = new ArrayList<>();
    private final Map<Event, Map<String, Integer>> tags = new HashMap<>();

    public Profile(HeapShare heap) {
        this.heap = heap;
        this.stacks = new StackTable(heap);
    }

    @Override
    public void accept(Sample sample) {
        Map<String, Integer> byThread = tags.computeIfAbsent(sample.event, _ -> new HashMap<>());
        Integer tag = byThread.get(sample.thread);
        if (tag == null) {
            heap.take(CONTEXT_BYTES + sample.thread.length(), "thread names");
            tag = contexts.size();
            byThread.put(sample.thread, tag);
            contexts.add(new Context(sample.event, sample.thread));
        }
        stacks.add(tag, sample.sites, sample.depth, sample.count, sample.period);
    }

    /** Returns the stacks, as numbers of sites, leaf first. */
    public StackTable stacks() {
        return stacks;
    }

    public boolean has(Event event) {
        return tags.containsKey(event);
    }

    public Event event(int row) {
        return contexts.get(stacks.tag(row)).event();
    }

    public boolean isOf(int row, Event event) {
        return event(row).equals(event);
    }

    public String thread(int row) {
        return contexts.get(stacks.tag(row)).thread();
    }
}

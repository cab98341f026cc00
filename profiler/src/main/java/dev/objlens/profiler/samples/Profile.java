package dev.objlens.profiler.samples;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Samples summed by event, thread name and stack. It grows with the distinct stacks, not with the samples. */
public final class Profile implements Consumer<Sample> {
    private record Context(Event event, String thread) {}

    private final StackTable stacks = new StackTable();
    private final List<Context> contexts = new ArrayList<>();
    private final Map<Event, Map<String, Integer>> tags = new HashMap<>();

    @Override
    public void accept(Sample sample) {
        Map<String, Integer> byThread = tags.computeIfAbsent(sample.event, _ -> new HashMap<>());
        Integer tag = byThread.get(sample.thread);
        if (tag == null) {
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

package dev.objlens.profiler.samples;

import java.util.Arrays;

/** One sample, or several with one stack. A reader fills the same object again and again. */
public final class Sample {
    /** The most frames that a stack may have. perf's records hold 8,192. */
    public static final int DEPTH_LIMIT = 100_000;

    public Event event;

    /** The thread's name, or "" if the input has none. */
    public String thread = "";

    public int pid;
    public int tid;

    /** Negative if not recorded. */
    public int cpu = -1;

    public long nanoseconds;
    public long count = 1;
    public long period = 1;

    /** The first {@link #depth} are the numbers of {@link Sites}, leaf first. */
    public int[] sites = new int[256];

    public int depth;

    public Sample(Event event) {
        this.event = event;
    }

    public void push(int site) {
        if (depth == sites.length) {
            sites = Arrays.copyOf(sites, 2 * depth);
        }
        sites[depth++] = site;
    }
}

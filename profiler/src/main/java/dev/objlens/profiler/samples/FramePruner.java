package dev.objlens.profiler.samples;

import dev.objlens.addr2line.Frame;
import dev.objlens.profiler.Location;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Removes frames that a profile is not about, such as an allocator's, together with all that they call. Their weight
 * goes to their caller. As in pprof, frames at the root stay, so that no stack becomes empty.
 */
public final class FramePruner {
    /** Says which frames are to go. */
    public interface Rule {
        /** Returns the index of the outermost frame of a location that is to go, or -1. It is 0 if there are no frames. */
        int outermostDropped(Location location);
    }

    private static final int UNSEEN = -3;
    private static final int KEPT = -2;
    private static final int DROPPED = -1;

    private final Sites sites;
    private final Rule rule;

    /** For each site one of the constants, or the site that has its outer frames if only inlined calls go. */
    private final int[] outcomes;

    /** Prepares for the sites so far, which must be resolved. */
    public FramePruner(Sites sites, Rule rule) {
        this.sites = sites;
        this.rule = rule;
        this.outcomes = new int[sites.count()];
        Arrays.fill(outcomes, UNSEEN);
    }

    /** Returns the index of the outermost frame whose function's name passes a test, or -1. It is for rules. */
    public static int outermostNamed(Location location, Predicate<String> isDropped) {
        List<Frame> frames = location.frames();
        for (int i = frames.size() - 1; i >= 0; i--) {
            String name = frames.get(i).function();
            if (name != null && isDropped.test(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Cuts a sample's stack below the outermost frame that is to go. */
    public void prune(Sample sample) {
        boolean hasCaller = false;
        for (int i = sample.depth - 1; i >= 0; i--) {
            int outcome = outcome(sample.sites[i]);
            if (outcome == KEPT) {
                hasCaller = true;
            } else if (outcome != DROPPED || hasCaller) {
                int first = outcome == DROPPED ? i + 1 : i;
                sample.sites[i] = outcome;
                sample.depth -= first;
                System.arraycopy(sample.sites, first, sample.sites, 0, sample.depth);
                return;
            }
        }
    }

    private int outcome(int site) {
        if (outcomes[site] == UNSEEN) {
            Location location = sites.location(site);
            List<Frame> frames = location.frames();
            int dropped = rule.outermostDropped(location);
            if (dropped < 0) {
                outcomes[site] = KEPT;
            } else if (dropped + 1 >= frames.size()) {
                outcomes[site] = DROPPED;
            } else {
                List<Frame> callers = frames.subList(dropped + 1, frames.size());
                outcomes[site] = sites.known(location.mapping(), location.address(), callers);
            }
        }
        return outcomes[site];
    }
}

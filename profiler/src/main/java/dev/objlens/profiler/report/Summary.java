package dev.objlens.profiler.report;

import dev.objlens.profiler.Coverage;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Counts how often each site is met, to tell what share of the frames has names and which modules lack debug data. */
public final class Summary implements Consumer<Sample> {
    private static final int MODULE_LIMIT = 12;

    private static final class Share {
        final String module;
        long frames;
        long unnamed;
        boolean hasLines;

        Share(String module) {
            this.module = module;
        }
    }

    private long[] uses = new long[1024];
    private long samples;

    /** No sum in any report is larger. */
    private double magnitude;

    /** Tells whether the weights so far are too large for a report to sum them. */
    public boolean overflows() {
        return magnitude >= 0x1p62;
    }

    @Override
    public void accept(Sample sample) {
        magnitude += Math.abs((double) sample.count) * (sample.depth + 1) + Math.abs((double) sample.period);
        samples += sample.count;
        for (int i = 0; i < sample.depth; i++) {
            int site = sample.sites[i];
            if (site >= uses.length) {
                uses = Arrays.copyOf(uses, 2 * site);
            }
            uses[site] += sample.count;
        }
    }

    /** Takes whether debug data was wanted, and whether to list every module rather than the most frequent. */
    public List<String> lines(Sites sites, Resolver resolver, boolean wantsDebugData, boolean listsAll) {
        IdentityHashMap<Mapping, Share> byMapping = new IdentityHashMap<>();
        List<Mapping> mappings = new ArrayList<>();
        Share unmapped = new Share("addresses in no mapping; is some code built without frame pointers?");
        long frames = 0;
        long unnamed = 0;
        for (int site = 0; site < Math.min(sites.count(), uses.length); site++) {
            Location location = sites.location(site);
            Mapping mapping = location.mapping();
            Share share = mapping == null ? unmapped : byMapping.get(mapping);
            if (share == null) {
                share = new Share("");
                byMapping.put(mapping, share);
                mappings.add(mapping);
            }
            boolean isNamed =
                    !location.frames().isEmpty() && location.frames().getLast().function() != null;
            share.frames += uses[site];
            share.unnamed += isNamed ? 0 : uses[site];
            share.hasLines |= isNamed && location.frames().getLast().line() != 0;
            frames += uses[site];
            unnamed += isNamed ? 0 : uses[site];
        }
        Map<String, Share> lacking = new LinkedHashMap<>();
        for (Mapping mapping : mappings) {
            Share share = byMapping.getOrDefault(mapping, unmapped);
            String lack = lack(mapping, share, resolver, wantsDebugData);
            if (!lack.isEmpty()) {
                Share sum = lacking.computeIfAbsent(mapping.image().name() + ": " + lack, Share::new);
                sum.frames += share.frames;
                sum.unnamed += share.unnamed;
            }
        }
        List<Share> shares = new ArrayList<>(lacking.values());
        if (unmapped.unnamed > 0) {
            unmapped.frames = unmapped.unnamed;
            shares.add(unmapped);
        }
        List<String> lines = new ArrayList<>();
        lines.add(samples + " samples; " + Style.percent(frames - unnamed, frames) + " of " + frames
                + " frames resolved");
        addShares(shares, listsAll ? shares.size() : MODULE_LIMIT, lines);
        return lines;
    }

    /** Returns "" if there is nothing to say of a module. */
    private static String lack(Mapping mapping, Share share, Resolver resolver, boolean wantsDebugData) {
        if (share.frames == 0 || (share.unnamed == 0 && (share.hasLines || !wantsDebugData))) {
            return "";
        }
        Coverage coverage = resolver.coverage(mapping);
        return switch (coverage.level()) {
            case DEBUG_DATA, GENERATED -> "";
            case SYMBOLS -> wantsDebugData ? coverage.detail() : "some code has no symbol";
            case NOTHING -> coverage.detail();
        };
    }

    private static void addShares(List<Share> shares, int limit, List<String> lines) {
        shares.sort((a, b) ->
                a.unnamed != b.unnamed ? Long.compare(b.unnamed, a.unnamed) : Long.compare(b.frames, a.frames));
        for (Share share : shares.subList(0, Math.min(limit, shares.size()))) {
            lines.add("  " + share.module + " (" + share.unnamed + " of " + share.frames + " frames unresolved)");
        }
        if (shares.size() > limit) {
            lines.add("  and " + (shares.size() - limit) + " more, which --verbose lists");
        }
    }
}

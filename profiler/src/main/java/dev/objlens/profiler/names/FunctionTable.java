package dev.objlens.profiler.names;

import dev.objlens.addr2line.Frame;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.samples.FrameStyle;
import dev.objlens.profiler.samples.Sites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The function of each frame of each site. Two functions of one name stay two, and one in several builds is one. */
public final class FunctionTable {
    private static final int FUNCTION_BYTES = 300;

    private final Sites sites;
    private final FrameStyle style;
    private final List<SampledBuild> builds = new ArrayList<>();
    private final List<SampledFunction> all = new ArrayList<>();
    private final SampledFunction[][] bySite;

    /**
     * Finds and labels the functions of resolved sites.
     *
     * @param inputs how many inputs there are
     * @param firstBase the number of the first input that the others are compared with; those come last
     * @param shortens whether labels leave out return types, parameters and template arguments
     */
    public FunctionTable(Sites sites, FrameStyle style, int inputs, int firstBase, boolean shortens) {
        this.sites = sites;
        this.style = style;
        this.bySite = new SampledFunction[sites.count()][];
        for (int input = 0; input < inputs; input++) {
            addInput(input, input >= firstBase, inputs > 1);
        }
        for (SampledBuild build : builds) {
            style.heap().take((long) FUNCTION_BYTES * build.functions.size(), "names");
            build.joinUnidentified();
        }
        BuildMatcher.match(builds, inputs > 1, style);
        for (SampledBuild build : builds) {
            for (SampledFunction function : build.functions) {
                if (function.sameAs == null) {
                    function.number = all.size();
                    all.add(function);
                }
            }
        }
        for (SampledFunction[] frames : bySite) {
            for (int i = 0; i < frames.length; i++) {
                frames[i] = frames[i].representative();
            }
        }
        new FunctionLabels(style, shortens).assign(all);
    }

    public List<SampledFunction> all() {
        return all;
    }

    /** Lends the functions of a site's frames, the innermost first. A site without frames has one for unnamed code. */
    public SampledFunction[] of(int site) {
        return bySite[site];
    }

    /** Returns the label of code of which only the module is known, such as {@code [libfoo.so]}. */
    public static String labelOfUnnamed(String module) {
        return module.isEmpty() ? "[unknown]" : module.startsWith("[") ? module : "[" + module + "]";
    }

    private void addInput(int input, boolean isBase, boolean isOneOfSeveral) {
        Map<@Nullable Image, SampledBuild> byImage = new HashMap<>();
        IdentityHashMap<@Nullable Mapping, SampledBuild> byMapping = new IdentityHashMap<>();
        for (int site = sites.startOfInput(input), end = sites.startOfInput(input + 1); site < end; site++) {
            Location location = sites.location(site);
            Mapping mapping = location.mapping();
            SampledBuild build = byMapping.get(mapping);
            if (build == null) {
                Image image = mapping == null ? null : mapping.image();
                build = byImage.get(image);
                if (build == null) {
                    build = new SampledBuild(
                            moduleOf(image, isOneOfSeveral), image == null ? null : image.buildId(), isBase);
                    builds.add(build);
                    byImage.put(image, build);
                }
                byMapping.put(mapping, build);
            }
            bySite[site] = functionsOf(location, build);
        }
    }

    /** A perf map is named after its process, whose id is another in each run. */
    private static String moduleOf(@Nullable Image image, boolean isOneOfSeveral) {
        if (image == null) {
            return "";
        }
        return isOneOfSeveral && image.kind() == Image.Kind.JIT ? "[generated]" : image.baseName();
    }

    private SampledFunction[] functionsOf(Location location, SampledBuild build) {
        List<Frame> frames = style.frames(location);
        if (frames.isEmpty()) {
            return new SampledFunction[] {build.functionOf(null)};
        }
        SampledFunction[] functions = new SampledFunction[frames.size()];
        for (int i = 0; i < functions.length; i++) {
            functions[i] = build.functionOf(frames.get(i));
        }
        if (location.functionOffset() >= 0) {
            functions[functions.length - 1].start = location.offset() - location.functionOffset();
        }
        return functions;
    }
}

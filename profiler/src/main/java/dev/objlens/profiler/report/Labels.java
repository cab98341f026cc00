package dev.objlens.profiler.report;

import dev.objlens.addr2line.Frame;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Numbers what a report calls the frames of sites. Frames that it calls alike get one number. */
final class Labels {
    enum Kind {
        THREAD,
        NATIVE,
        INLINED,
        KERNEL,
        GENERATED
    }

    record Label(String text, String module, Kind kind) {}

    private final Sites sites;
    private final Style style;
    private final Function<Label, String> identity;
    private final List<Label> labels = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final int[][] bySite;

    /** Takes what tells two labels apart in this report. */
    Labels(Sites sites, Style style, Function<Label, String> identity) {
        this.sites = sites;
        this.style = style;
        this.identity = identity;
        this.bySite = new int[sites.count()][];
        Arrays.setAll(bySite, this::label);
    }

    int count() {
        return labels.size();
    }

    Label get(int number) {
        return labels.get(number);
    }

    /** Returns the labels of a site, the innermost first. */
    int[] of(int site) {
        return bySite[site];
    }

    /** Returns an event's stacks as labels, from the thread's name to the leaf, with their weights as counts. */
    StackTable fold(Profile profile, Event event) {
        StackTable stacks = profile.stacks();
        StackTable folded = new StackTable();
        Map<String, Integer> threads = new HashMap<>();
        int[] path = new int[256];
        for (int row = 0; row < stacks.rows(); row++) {
            if (!profile.isOf(row, event)) {
                continue;
            }
            int length = 0;
            if (!profile.thread(row).isEmpty() || stacks.length(row) == 0) {
                path[length++] = threads.computeIfAbsent(
                        profile.thread(row), name -> number(name.isEmpty() ? "[unknown]" : name, "", Kind.THREAD));
            }
            for (int i = stacks.length(row) - 1; i >= 0; i--) {
                int[] frames = bySite[stacks.item(row, i)];
                if (length + frames.length > path.length) {
                    path = Arrays.copyOf(path, 2 * (length + frames.length));
                }
                for (int frame = frames.length - 1; frame >= 0; frame--) {
                    path[length++] = frames[frame];
                }
            }
            folded.add(0, path, length, style.weight(event, stacks, row), 0);
        }
        return folded;
    }

    private int[] label(int site) {
        Location location = sites.location(site);
        Mapping mapping = location.mapping();
        Image image = mapping == null ? null : mapping.image();
        String module = image == null ? "" : image.baseName();
        Kind kind = image == null
                ? Kind.NATIVE
                : image.isInKernel() ? Kind.KERNEL : image.kind() == Image.Kind.JIT ? Kind.GENERATED : Kind.NATIVE;
        List<Frame> frames = style.frames(location);
        if (frames.isEmpty()) {
            boolean showsOffset = style.showsLines() && image != null;
            long offset = location.offset() + (sites.isReturn(site) ? 1 : 0);
            return new int[] {
                number(showsOffset ? module + "+0x" + Long.toHexString(offset) : nameless(module), module, kind)
            };
        }
        int[] result = new int[frames.size()];
        for (int i = 0; i < result.length; i++) {
            Frame frame = frames.get(i);
            String text = frame.function() == null ? nameless(module) : style.function(frame.function());
            if (style.showsLines() && frame.file() != null && frame.line() != 0) {
                text += " " + frame.file().substring(frame.file().lastIndexOf('/') + 1) + ":" + frame.line();
            }
            result[i] = number(text, module, frame.inlined() ? Kind.INLINED : kind);
        }
        return result;
    }

    private static String nameless(String module) {
        return module.isEmpty() ? "[unknown]" : module.startsWith("[") ? module : "[" + module + "]";
    }

    private int number(String text, String module, Kind kind) {
        String key = identity.apply(new Label(text, module, kind));
        Integer known = numbers.putIfAbsent(key, labels.size());
        if (known != null) {
            return known;
        }
        labels.add(new Label(Style.printable(text), Style.printable(module), kind));
        return labels.size() - 1;
    }
}

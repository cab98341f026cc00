package dev.objlens.profiler.text;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.text.TextLines;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What {@code perf script} prints: for each sample a heading, and its frames under it or on the same line. The names are
 * taken as they stand, since the text does not tell which builds ran.
 */
public final class PerfScript implements Recording {
    /** A heading with an id and a time; a frame of a chain; or the start of {@code --header}. */
    private static final Pattern START = Pattern.compile(
            "(?m)^[^#].{0,64}? -?\\d{1,9}(?:/-?\\d{1,9})? {1,12}(?:\\[\\d{1,5}] {1,12})?\\d{1,12}\\.\\d{6,9}:"
                    + "|^\\t[ \\p{XDigit}]{15}\\p{XDigit} \\S"
                    + "|^# captured on ");

    private static final String OTHER_RECORD = "PERF_RECORD_";
    private static final int PROGRESS_STEP = 1 << 12;

    private final String name;
    private final LineKey key = new LineKey();
    private final TextLines text;
    private final MemoryAccount heap;
    private final Map<String, Event> events = new LinkedHashMap<>();
    private final ScriptHeading heading;
    private final Sample sample = new Sample(new Event("samples", "count", true));
    private boolean isInSample;

    /** A line without a time may be a warning among the samples, and starts one only if frames follow. */
    private boolean needsFrames;

    /** True until a heading with a time is met. {@code -F ip,sym} prints no headings, only blank lines. */
    private boolean samplesLackHeadings = true;

    private long samples;

    public PerfScript(String name, TextLines text, MemoryAccount heap) {
        this.name = name;
        this.text = text.keepingIndentation();
        this.heap = heap;
        this.heading = new ScriptHeading(heap);
    }

    public static boolean recognizes(String preview) {
        // bpftrace can print frames as perf does, but in blocks that end with their counts.
        if (preview.contains("\n]: ") || preview.startsWith("@") || preview.contains("\n@")) {
            return false;
        }
        // Most other texts have neither a colon nor a tab, and are spared the regular expression.
        return (preview.contains(":") || preview.contains("\t"))
                && START.matcher(preview).find();
    }

    @Override
    public List<Event> events() {
        return List.copyOf(events.values());
    }

    @Override
    public void read(Sites sites, Consumer<Sample> sink, Listener listener) {
        ScriptFrames frames = new ScriptFrames(sites, heap);
        try {
            for (long last = 0; text.next(); last = text.number()) {
                if (isInSample && frames.isOpen() && text.number() > last + 1) {
                    // A blank line ends a chain.
                    finishSample(frames, sink, listener);
                }
                boolean isChainLine = isInSample && text.bytes()[text.start()] == '\t';
                if (isChainLine && !sample.hasChain) {
                    // What looked like a frame in the heading was the data address of -F +addr.
                    frames.discard();
                    sample.hasChain = true;
                }
                if (!isChainLine || !frames.addFrame(lineFrom(0), sample)) {
                    readOther(text.undecoded(), frames, sink, listener);
                }
                if (sample.depth == Sample.DEPTH_LIMIT && frames.isOpen()) {
                    throw new InputException(
                            name,
                            "line " + text.number() + ": the stack is over the limit of " + Sample.DEPTH_LIMIT
                                    + " frames");
                }
            }
            finishSample(frames, sink, listener);
        } catch (IOException e) {
            if (samples == 0) {
                throw new InputException(name, e);
            }
            listener.damage(
                    new InputException(name, e).getMessage() + "; using the " + samples + " samples before that");
        }
        if (samples == 0) {
            throw new InputException(name, "holds no samples of 'perf script'");
        }
    }

    private void readOther(String line, ScriptFrames frames, Consumer<Sample> sink, Listener listener) {
        if (line.charAt(0) == '#') {
            return;
        }
        int timeEnd = ScriptHeading.timeEnd(line);
        if (timeEnd < 0 && line.charAt(0) <= ' ') {
            if (!isInSample && line.charAt(0) == '\t' && samplesLackHeadings) {
                startBareSample();
            }
            // A text that went through a terminal or a mail has spaces for its tabs.
            if (isInSample && !frames.addFrame(lineFrom(0), sample)) {
                frames.addSourceLine(lineFrom(0));
            }
            return;
        }
        finishSample(frames, sink, listener);
        samplesLackHeadings &= timeEnd < 0;
        heading.parse(text, line, timeEnd, sample);
        // The --show-*-events options print the other records among the samples.
        isInSample = !heading.event.startsWith(OTHER_RECORD) && !line.startsWith(OTHER_RECORD, heading.restStart);
        if (isInSample) {
            sample.event = eventNamed(heading.event);
            sample.depth = 0;
            needsFrames = timeEnd < 0;
            int frameStart = ScriptHeading.instructionStart(line, heading.restStart);
            if (frameStart < 0 && heading.restStart < line.length() && isFrame(line, heading.restStart)) {
                frameStart = heading.restStart;
            }
            sample.hasChain = frameStart < 0 || !frames.addFrame(lineFrom(frameStart), sample);
        }
    }

    private void startBareSample() {
        sample.event = eventNamed("");
        sample.depth = 0;
        sample.hasChain = true;
        needsFrames = true;
        isInSample = true;
    }

    private LineKey lineFrom(int offset) {
        return key.set(text.bytes(), text.start() + offset, text.end());
    }

    /** What follows a tracepoint's name is its fields, of which the first may look like a number in hex. */
    private static boolean isFrame(String line, int start) {
        return line.endsWith(")") ? line.indexOf(" (", start) > 0 : line.indexOf('=', start) < 0;
    }

    private void finishSample(ScriptFrames frames, Consumer<Sample> sink, Listener listener) {
        frames.finish(sample);
        if (isInSample && (sample.depth > 0 || !needsFrames)) {
            events.putIfAbsent(sample.event.name(), sample.event);
            sink.accept(sample);
            if (++samples % PROGRESS_STEP == 0) {
                listener.progress(samples);
            }
        }
        isInSample = false;
    }

    private Event eventNamed(String spelled) {
        String eventName = spelled.isEmpty() ? "samples" : spelled;
        Event known = events.get(eventName);
        if (known == null && events.size() == Event.LIMIT) {
            throw new InputException(name, "has more events than the limit of " + Event.LIMIT);
        }
        return known != null
                ? known
                : new Event(eventName, eventName.contains("-clock") ? "nanoseconds" : "count", true);
    }
}

package dev.objlens.profiler.cli;

import dev.objlens.cli.Console;
import dev.objlens.cli.Output;
import dev.objlens.cli.Progress;
import dev.objlens.cli.UsageException;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.input.InputFile;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.cli.Settings.Format;
import dev.objlens.profiler.cli.Settings.Input;
import dev.objlens.profiler.cli.report.FrameCounts;
import dev.objlens.profiler.cli.report.GroupKey;
import dev.objlens.profiler.cli.report.Script;
import dev.objlens.profiler.perf.PerfData;
import dev.objlens.profiler.pprof.Pprof;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackEnd;
import dev.objlens.profiler.samples.StackTable;
import dev.objlens.profiler.text.PerfScript;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one input into a profile or a script, keeping the samples that were asked for, and resolves its sites. */
final class Intake implements Recording.Listener {
    final Sites sites;
    final Profile profile;
    final FrameCounts counts;
    final List<String> notes = new ArrayList<>();
    final List<String> damages = new ArrayList<>();

    /** No sum of this input's weights is larger. */
    double magnitude;

    private final Input input;
    private final String activity;
    private final Settings settings;
    private final Resolver resolver;
    private final Console console;
    private final Progress progress;
    private final Preloader preloader;
    private final SampleFilter filter;
    private final Roots roots;
    private final boolean needsStacks;
    private @Nullable Recording recording;
    private @Nullable Script script;
    private List<Event> events = List.of();

    /** The one column that is taken from an input that has columns; else null. */
    private @Nullable Event column;

    /** The only process whose samples count, or 0. */
    private int pid;

    private boolean hasChains;
    private boolean hasSamples;
    private boolean hasCpus;

    Intake(Input input, Settings settings, Resolver resolver, Console console) {
        this.input = input;
        this.activity = "reading " + input.name();
        this.settings = settings;
        this.resolver = resolver;
        this.console = console;
        this.progress = new Progress(console);
        this.preloader = new Preloader(resolver);
        this.filter = settings.sampleFilter();
        this.roots = new Roots(settings.key, settings.hasBase());
        this.needsStacks = settings.needsStacks();
        boolean showsAddresses = settings.format == Format.SCRIPT || settings.format == Format.PPROF;
        this.sites = new Sites(
                (mapping, address) -> {
                    if (needsStacks) {
                        preloader.request(recording().identify(mapping), address);
                    }
                },
                showsAddresses,
                settings.heap);
        this.profile = new Profile(settings.heap);
        this.counts = new FrameCounts(sites);
    }

    /** Sums the samples in {@link #profile}. */
    void readProfile() {
        read();
        StackTable stacks = profile.stacks();
        if (!settings.quiet || settings.format == Format.FLAMEGRAPH) {
            boolean hasKernelChains = hasChains && recording instanceof PerfData;
            for (Event event : recording().hasColumns() ? events.subList(0, 1) : events) {
                for (int row : profile.rowsOf(event)) {
                    counts.addStack(
                            stacks.items(row),
                            stacks.start(row),
                            stacks.length(row),
                            stacks.count(row),
                            hasKernelChains);
                }
            }
        }
    }

    /** Writes the samples as they are read. */
    void writeScript(Output out) {
        Script writer = new Script(sites, this::resolveSites, settings.style, settings.showsLines, out);
        if (settings.filtersStacks) {
            StackFilter stackFilter = settings.stackFilter();
            writer.keepOnly((stack, start, depth) -> stackFilter.passes(sites, stack, start, depth));
        }
        script = writer;
        read();
        writer.flush();
    }

    Recording recording() {
        return Objects.requireNonNull(recording);
    }

    /** Returns the events that were taken from the input. */
    List<Event> events() {
        return events;
    }

    @Override
    public boolean needsStacks() {
        return needsStacks;
    }

    @Override
    public void resolveSites() {
        preloader.cancel();
        sites.resolve(resolver, recording()::identify, (module, done, total) -> {
            if (!settings.quiet) {
                progress.update("resolving " + module, done, total, "modules");
            }
        });
        progress.close();
    }

    @Override
    public void note(String message) {
        notes.add("note: " + (settings.inputs.size() > 1 ? input.name() + ": " : "") + message);
    }

    @Override
    public void damage(String message) {
        damages.add(message);
    }

    @Override
    public void progress(long samples) {
        if (!settings.quiet) {
            progress.update(activity, samples, -1, "samples");
        }
    }

    private void read() {
        try (InputStream in = input.path() == null ? console.in() : InputFile.open(input.path())) {
            Recording opened = Inputs.recognize(input, in, settings, resolver);
            boolean hasProcesses = opened instanceof PerfData || opened instanceof PerfScript;
            if (settings.code.hasMaps() && (hasProcesses || opened instanceof Pprof)) {
                throw new UsageException("--maps is for stacks as text; " + input.name() + " has its own mappings");
            }
            recording = opened;
            pid = hasProcesses ? settings.code.pid : 0;
            // Columns are measures of the same samples, so a report shows one, and only a new profile takes all.
            if (opened.hasColumns() && (settings.format != Format.PPROF || settings.completes(opened))) {
                column = settings.events.of(opened, input.name()).getFirst();
            }
            opened.read(sites, this::accept, this);
            events = column != null ? List.of(column) : settings.events.of(opened, input.name());
        } catch (IOException e) {
            throw new InputException(input.name(), e);
        }
        noteUnmetOptions();
        if (needsStacks) {
            resolveSites();
        }
        progress.close();
    }

    /** Explains a report that is empty, or has one row for all, because the input lacks what an option asks for. */
    private void noteUnmetOptions() {
        String missed = filter.missedTime();
        if (missed != null) {
            note(missed);
        } else if (pid != 0 && !hasSamples) {
            note("no sample is of process " + pid + "; --by process lists the processes");
        }
        if (settings.key == GroupKey.CPU && hasSamples && !hasCpus) {
            note("the samples do not tell their CPU; 'perf record --sample-cpu' records it");
        }
    }

    private void accept(Sample sample) {
        if (sample.pid < 0 && sample.tid > 0 && recording instanceof PerfScript && needsProcesses()) {
            throw new UsageException(
                    input.name() + " tells threads but not processes; 'perf script -F +pid' adds them");
        }
        if ((settings.filtersSamples || settings.namesEvent || column != null || pid != 0) && !isTaken(sample)) {
            return;
        }
        hasSamples = true;
        hasCpus |= sample.cpu >= 0;
        magnitude += Math.abs((double) sample.count) * (sample.depth + 2) + Math.abs((double) sample.period);
        if (settings.filtersSamples && !filter.accepts(sample)) {
            profile.addFiltered(sample);
            return;
        }
        if (!needsStacks) {
            sample.depth = 0;
        } else if (sample.end != StackEnd.NOT_UNWOUND) {
            counts.addEnd(sample, script == null);
        }
        hasChains |= sample.hasChain;
        if (script == null) {
            profile.add(sample, roots.of(sample));
            return;
        }
        if (!settings.quiet) {
            counts.addStack(
                    sample.sites, 0, sample.depth, sample.count, sample.hasChain && recording instanceof PerfData);
        }
        script.accept(sample);
    }

    private boolean needsProcesses() {
        return pid != 0 || settings.key == GroupKey.PROCESS || filter.picksProcesses();
    }

    /** Tells whether a sample counts as part of the input. */
    private boolean isTaken(Sample sample) {
        return (!settings.filtersSamples || filter.isInRange(sample, input.name()))
                && (column != null ? sample.event.equals(column) : settings.events.accepts(sample.event, recording()))
                && (pid == 0 || sample.pid == pid);
    }
}

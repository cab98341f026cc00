package dev.objlens.backtrace.resolve;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.objlens.addr2line.Frame;
import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.backtrace.model.StackFrame.Unknown;
import dev.objlens.backtrace.report.Passage;
import dev.objlens.backtrace.report.ReportedFrame;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import dev.objlens.backtrace.report.ReportedStack;
import dev.objlens.common.binary.BinaryCache;
import dev.objlens.common.bytes.InputException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gives every frame of some passages its result. It belongs to one thread. */
public final class PassageResolver implements AutoCloseable {
    private final ResolverSettings settings;
    private final BinaryCache cache;
    private final ModulePlaces places;

    /**
     * Opens the files that the user has named.
     *
     * @throws InputException if one of them cannot be read or is no binary
     */
    public PassageResolver(ResolverSettings settings) {
        this.settings = settings;
        this.cache = new BinaryCache(settings.symbolizer().binaryOptions());
        this.places = new ModulePlaces(settings);
        try (OpenBuilds builds = new OpenBuilds(cache, settings)) {
            for (Path binary : settings.binaries()) {
                builds.at(binary);
            }
            if (settings.vmlinux() != null) {
                builds.at(settings.vmlinux());
            }
        } catch (InputException e) {
            cache.close();
            throw e;
        }
    }

    /** Resolves the passages of one log, a batch at a time. */
    public final class Session {
        private final Findings findings;
        private final @Nullable Path reportFolder;
        private final @Nullable FileTime written;
        private final BareAddresses bareAddresses;

        private Session(Findings findings, @Nullable Path reportFolder, @Nullable FileTime written) {
            this.written = written;
            this.findings = findings;
            this.reportFolder = reportFolder;
            this.bareAddresses = new BareAddresses(settings, findings);
        }

        /** Sets {@link ReportedFrame#result} for all their frames. */
        public void resolve(List<Passage> passages) {
            try (OpenBuilds builds = new OpenBuilds(cache, settings)) {
                BuildChooser chooser = new BuildChooser(builds, places, findings, reportFolder, written);
                Map<CandidateBuild, List<PlacedFrame>> byBuild = new LinkedHashMap<>();
                for (Passage passage : passages) {
                    List<PlacedFrame> frames = bind(passage, builds, chooser);
                    // Each frame's kind depends on its callee as that was reported, so callers come first.
                    for (PlacedFrame frame : frames.reversed()) {
                        correctKind(frame);
                    }
                    for (PlacedFrame frame : frames) {
                        if (frame.build != null && frame.unknown == null && frame.reported.given == null) {
                            byBuild.computeIfAbsent(frame.build, _ -> new ArrayList<>())
                                    .add(frame);
                        } else {
                            finish(frame, List.of());
                        }
                    }
                }
                lookUp(byBuild);
            }
        }

        private List<PlacedFrame> bind(Passage passage, OpenBuilds builds, BuildChooser chooser) {
            List<PlacedFrame> frames = new ArrayList<>();
            Map<CrashModule, List<PlacedFrame>> byModule = new LinkedHashMap<>();
            for (ReportedStack stack : passage.stacks) {
                PlacedFrame callee = null;
                for (int i = 0; i < stack.frames.size(); i++) {
                    ReportedFrame reported = stack.frames.get(i);
                    callee = new PlacedFrame(reported, callee, i == stack.frames.size() - 1);
                    frames.add(callee);
                    if (reported.module != null && reported.given == null) {
                        byModule.computeIfAbsent(reported.module, _ -> new ArrayList<>())
                                .add(callee);
                    }
                }
            }
            byModule.forEach((module, own) -> chooser.bind(module, own, passage.kernelRelease));
            // A missing call was excused if the callee's module had no file yet, as it may have been a trampoline.
            byModule.forEach((module, own) -> {
                if (module.id() == null && lacksCall(own)) {
                    chooser.bind(module, own, passage.kernelRelease);
                }
            });
            if (passage.hasBareAddresses) {
                bareAddresses.bind(passage, frames, builds, chooser);
            }
            return frames;
        }

        /** An ordinary report spends its time on opening debug files, so the builds are taken on all cores. */
        private void lookUp(Map<CandidateBuild, List<PlacedFrame>> byBuild) {
            List<Map.Entry<CandidateBuild, List<PlacedFrame>>> groups = new ArrayList<>(byBuild.entrySet());
            cache.options()
                    .resources()
                    .forEach(
                            groups.size(),
                            () -> index -> PassageResolver.lookUp(
                                    groups.get(index).getKey(),
                                    groups.get(index).getValue()));
            for (Map.Entry<CandidateBuild, List<PlacedFrame>> group : groups) {
                CandidateBuild build = group.getKey();
                CrashModule module = group.getValue().getFirst().reported.module;
                if (module != null && !build.symbolizer().hasDebugData()) {
                    findings.missing(new CrashModule(module.path(), build.id()), "no debug data");
                }
            }
        }
    }

    /** Starts on a log. Modules are also looked for in its folder, if it has one. A pipe has no date either. */
    public Session start(Findings findings, @Nullable Path reportFolder, @Nullable FileTime written) {
        return new Session(findings, reportFolder, written);
    }

    /**
     * No format marks the frames that a signal has interrupted, or the trampoline above them. Their addresses are
     * exact, although they stand among return addresses.
     */
    private static void correctKind(PlacedFrame frame) {
        ReportedFrame reported = frame.reported;
        CallRecognizer code = frame.code();
        if (reported.kind == AddressKind.EXACT) {
            return;
        }
        if (reported.basis == Basis.KERNEL_SYMBOL) {
            // arm64 names a return address past a function's end after the next function; otherwise this is a pointer.
            boolean pastEnd = reported.reliable && code != null && code.followsCall(frame.link);
            reported.kind = reported.offset == 0 && !pastEnd ? AddressKind.EXACT : reported.kind;
        } else if (frame.isSignalTrampoline() || (frame.callee != null && frame.callee.isSignalTrampoline())) {
            AddressKind kind = frame.isSignalTrampoline() ? AddressKind.SIGNAL_RETURN : AddressKind.EXACT;
            frame.link = code == null ? frame.link : frame.returnAddress(code);
            reported.kind = kind;
        } else if (reported.kind == AddressKind.RETURN && code != null && !code.followsCall(frame.link)) {
            reported.kind = AddressKind.EXACT;
        }
    }

    /** Tells whether a frame follows no call, although its callee is known to be no signal trampoline. */
    private static boolean lacksCall(List<PlacedFrame> frames) {
        for (PlacedFrame frame : frames) {
            CallRecognizer code = frame.code();
            PlacedFrame callee = frame.callee;
            if (code != null
                    && callee != null
                    && callee.code() != null
                    && !callee.isSignalTrampoline()
                    && !frame.isSignalTrampoline()
                    && !code.followsCall(frame.returnAddress(code))) {
                return true;
            }
        }
        return false;
    }

    private static void lookUp(CandidateBuild build, List<PlacedFrame> frames) {
        LongArrayList addresses = new LongArrayList();
        LongIntHashMap indexes = new LongIntHashMap(frames.size());
        for (PlacedFrame frame : frames) {
            if (indexes.putIfAbsent(lookupAddress(frame), addresses.size())) {
                addresses.add(lookupAddress(frame));
            }
        }
        List<List<Frame>> answers = build.functionsAt(addresses.toArray());
        for (PlacedFrame frame : frames) {
            finish(frame, answers.get(indexes.get(lookupAddress(frame))));
        }
    }

    private static long lookupAddress(PlacedFrame frame) {
        return frame.reported.kind.lookupAddress(frame.link);
    }

    private static void finish(PlacedFrame frame, List<Frame> found) {
        ReportedFrame reported = frame.reported;
        List<Frame> functions = reported.given != null ? List.of(reported.given) : found;
        OptionalLong link = OptionalLong.empty();
        if (frame.build != null && frame.unknown == null) {
            link = OptionalLong.of(frame.build.statedAddress(frame.link));
        } else if (reported.basis == Basis.LINK_ADDRESS) {
            link = OptionalLong.of(reported.offset);
        }
        Unknown unknown = frame.unknown != null ? frame.unknown : Unknown.NOT_COVERED;
        reported.result = new StackFrame(
                reported.address,
                reported.kind,
                reported.module,
                link,
                reported.symbol,
                reported.reliable,
                reported.given == null ? frame.binary : null,
                functions,
                functions.isEmpty() ? unknown : null);
    }

    @Override
    public void close() {
        cache.close();
    }
}

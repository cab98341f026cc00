package dev.objlens.spark;

import dev.objlens.addr2line.Frame;
import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.names.Name;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.demangle.Demangler;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.Segment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Looks addresses up with the executor's symbolizers, and reports the builds that have problems. Each task gets its own
 * copy.
 */
final class SymbolizerLookup implements BatchLookup {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_ID = 128;

    private final SymbolSources sources;
    private final AddressForm form;
    private final Broadcast<SerializableConfiguration> hadoop;
    private final CollectionAccumulator<BuildProblem> problems;
    private final LongAccumulator opened;
    /** What this task has reported. A build that cannot be used is not fetched again for each request. */
    private final HashMap<String, BuildProblem> reported = new HashMap<>();

    private transient @Nullable LocalBuild held;

    SymbolizerLookup(
            SymbolSources sources,
            AddressForm form,
            Broadcast<SerializableConfiguration> hadoop,
            CollectionAccumulator<BuildProblem> problems,
            LongAccumulator opened) {
        this.sources = sources;
        this.form = form;
        this.hadoop = hadoop;
        this.problems = problems;
        this.opened = opened;
    }

    @Override
    public List<Answer> lookUp(String buildId, long[] addresses) throws IOException {
        BuildId id = parse(buildId);
        if (id == null) {
            return Collections.nCopies(addresses.length, Answer.without(Unresolved.INVALID_INPUT));
        }
        BuildProblem earlier = reported.get(id.hex());
        if (earlier != null && earlier.reason() != null) {
            return Collections.nCopies(addresses.length, Answer.without(earlier.reason()));
        }
        LocalBuild build = hold(id);
        try {
            RemoteStore store = new RemoteStore(sources, hadoop.value().value());
            if (!build.fetch(store)) {
                String fault = build.firstFault();
                return fault == null
                        ? unresolved(id, Unresolved.MISSING_BUILD, "no store has it", addresses)
                        : unresolved(id, Unresolved.DAMAGED_BUILD, fault, addresses);
            }
            opened.add(build.open() ? 1 : 0);
            return answer(id, build, store, addresses);
        } catch (InputException e) {
            build.noteDamage(e);
            build.requireReadable();
            return unresolved(id, Unresolved.DAMAGED_BUILD, e.messageWithout(e.file()), addresses);
        }
    }

    /** Keeps a build until the task asks for another or ends, so that it cannot be evicted between two requests. */
    private LocalBuild hold(BuildId id) throws IOException {
        if (held != null && held.id().equals(id)) {
            return held;
        }
        if (held == null) {
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> release());
        }
        release();
        held = ExecutorBuilds.of(sources).acquire(id);
        return held;
    }

    private void release() {
        LocalBuild build = held;
        held = null;
        if (build != null) {
            ExecutorBuilds.of(sources).release(build.id());
        }
    }

    private List<Answer> answer(BuildId id, LocalBuild build, RemoteStore store, long[] addresses) throws IOException {
        long[] linkAddresses = addresses;
        if (form == AddressForm.FILE_OFFSET) {
            List<Segment> code = build.codeSegments(store);
            if (code.isEmpty()) {
                return unresolved(id, Unresolved.MISSING_EXECUTABLE, "file offsets need the binary itself", addresses);
            }
            linkAddresses = Arrays.stream(addresses)
                    .map(offset -> linkAddress(code, offset))
                    .toArray();
        }
        List<Answer> answers = lookUp(build.symbolizer(), linkAddresses);
        build.requireReadable();
        String fault = build.firstFault();
        if (fault != null) {
            report(new BuildProblem(id.hex(), null, fault));
        }
        return answers;
    }

    private static List<Answer> lookUp(Symbolizer symbolizer, long[] addresses) {
        Answer[] answers = new Answer[addresses.length];
        symbolizer.forEach(addresses, addresses.length, () -> {
            FrameCursor cursor = symbolizer.cursor();
            Demangler demangler = new Demangler(Demangler.Spelling.GNU);
            return index -> answers[index] =
                    cursor.moveTo(addresses[index]) ? frames(cursor, demangler) : Answer.without(cursor.reason());
        });
        return List.of(answers);
    }

    /** A cursor's names keep their demangled text, so all frames of a function share one string. */
    private static Answer frames(FrameCursor cursor, Demangler demangler) {
        List<Frame> frames = new ArrayList<>();
        do {
            Name function = cursor.function();
            frames.add(new Frame(
                    function == null ? null : function.demangled(demangler).toString(),
                    Objects.toString(cursor.file(), null),
                    cursor.line(),
                    cursor.column(),
                    cursor.discriminator(),
                    cursor.isInlined()));
        } while (cursor.moveToCaller());
        return new Answer(frames, null);
    }

    private List<Answer> unresolved(BuildId id, Unresolved reason, String detail, long[] addresses) {
        report(new BuildProblem(id.hex(), reason, detail));
        return Collections.nCopies(addresses.length, Answer.without(reason));
    }

    private void report(BuildProblem problem) {
        if (!problem.equals(reported.put(problem.buildId(), problem))) {
            problems.add(problem);
        }
    }

    /** Returns -1, which lies in no file, for an offset outside the code. */
    private static long linkAddress(List<Segment> code, long offset) {
        for (Segment segment : code) {
            if (Long.compareUnsigned(offset - segment.fileOffset(), segment.fileSize()) < 0) {
                return offset - segment.fileOffset() + segment.address();
            }
        }
        return -1;
    }

    /** Only hex digits get as far as a path, so a row cannot name a file outside the store. */
    private static @Nullable BuildId parse(String text) {
        String hex = text.strip().replace("-", "").replaceFirst("^0[xX]", "");
        boolean valid = hex.length() >= 4
                && hex.length() <= LONGEST_ID
                && hex.length() % 2 == 0
                && hex.chars().allMatch(HexFormat::isHexDigit);
        return valid ? new BuildId(hex) : null;
    }
}

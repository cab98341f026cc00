package dev.objlens.profiler.pprof;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.demangle.Demangler;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.samples.FramePruner;
import dev.objlens.profiler.samples.FrameStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A profile's {@code drop_frames} and {@code keep_frames}: patterns for whole function names, without parameters. */
final class DropFrames implements FramePruner.Rule {
    /** A pattern may look at each character of a name this often. Java's matcher backtracks, which pprof's does not. */
    private static final int STEPS_PER_CHARACTER = 2000;

    private static final List<String> NAMES_WITH_BRACKETS = List.of("(anonymous namespace)", "operator()");

    /** A name that ends the match once it has been read too often. */
    private final class GuardedName implements CharSequence {
        private final String name;
        private long stepsLeft;

        GuardedName(String name) {
            this.name = name;
            this.stepsLeft = (name.length() + 1L) * STEPS_PER_CHARACTER;
        }

        @Override
        public char charAt(int index) {
            if (--stepsLeft < 0) {
                throw tooSlow();
            }
            return name.charAt(index);
        }

        @Override
        public int length() {
            return name.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return name.subSequence(start, end);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private final String input;
    private final Pattern drop;
    private final @Nullable Pattern keep;
    private final Map<String, Boolean> verdicts = new HashMap<>();

    DropFrames(String input, String drop, String keep) {
        this.input = input;
        this.drop = compile("drop_frames", drop);
        this.keep = keep.isEmpty() ? null : compile("keep_frames", keep);
    }

    @Override
    public int outermostDropped(Location location) {
        return FramePruner.outermostNamed(location, name -> verdicts.computeIfAbsent(name, this::isDropped));
    }

    private boolean isDropped(String name) {
        // pprof matches after its own demangling, which gives short names.
        String plain = withoutParameters(FrameStyle.mayBeMangled(name) ? Demangler.shorten(name) : name);
        try {
            return drop.matcher(new GuardedName(plain)).matches()
                    && (keep == null || !keep.matcher(new GuardedName(plain)).matches());
        } catch (StackOverflowError e) {
            throw tooSlow();
        }
    }

    /** PowerPC's older ABI puts a dot before a function's name. */
    private static String withoutParameters(String name) {
        int start = name.startsWith(".") ? 1 : 0;
        int at = start;
        while (at < name.length() && (name.charAt(at) != '(' || skipped(name, at) > 0)) {
            at += Math.max(skipped(name, at), 1);
        }
        return name.substring(start, at);
    }

    private static int skipped(String name, int at) {
        for (String reserved : NAMES_WITH_BRACKETS) {
            if (name.startsWith(reserved, at)) {
                return reserved.length();
            }
        }
        return 0;
    }

    private Pattern compile(String field, String pattern) {
        try {
            // Go spells a named group with a P.
            return Pattern.compile(pattern.replace("(?P<", "(?<"));
        } catch (PatternSyntaxException e) {
            throw new InputException(input, "its " + field + " is no regular expression: " + e.getDescription());
        }
    }

    private InputException tooSlow() {
        return new InputException(input, "its drop_frames or keep_frames takes too long to match");
    }
}

package dev.objlens.profiler.names;

import dev.objlens.profiler.samples.FrameStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Labels functions by their names. Where two would look alike, each gets a hint in square brackets: the words in which
 * their full names differ, as in {@code parse [int]}, or else their place, as in {@code helper [a.c]}.
 */
final class FunctionLabels {
    private static final int WORD_LIMIT = 4;
    private static final int WORD_LENGTH_LIMIT = 32;

    /** Words that would stand in a hint for the type that follows them. */
    private static final Set<String> NOISE = Set.of(
            "std",
            "__cxx11",
            "__1",
            "__gnu_cxx",
            "__detail",
            "__normal_iterator",
            "allocator",
            "char_traits",
            "core",
            "alloc");

    private final FrameStyle style;
    private final boolean shortens;

    FunctionLabels(FrameStyle style, boolean shortens) {
        this.style = style;
        this.shortens = shortens;
    }

    void assign(List<SampledFunction> functions) {
        for (SampledFunction function : functions) {
            String name = function.name;
            String text = name == null
                    ? FunctionTable.labelOfUnnamed(function.module())
                    : shortens ? style.shortName(name) : style.fullName(name);
            function.label = withoutClone(function, function.hasSeveralHashes ? RustHashes.withoutSuffix(text) : text);
        }
        for (List<SampledFunction> alike : sharing(functions, function -> function.label)) {
            String label = alike.getFirst().label;
            alike.forEach(function -> function.label = "");
            addHints(alike, label);
            for (SampledFunction function : alike) {
                function.label = function.label.isEmpty() ? label : label + " [" + function.label + "]";
            }
        }
    }

    /** While this runs, a function's label is only its hint. */
    private void addHints(List<SampledFunction> alike, String label) {
        List<String> own = shortens ? wordsOf(label) : List.of();
        Map<SampledFunction, List<String>> words = new HashMap<>();
        alike.forEach(function -> words.put(function, own.isEmpty() ? own : argumentsOf(function, own)));
        addDifferences(alike, words, 0, WORD_LIMIT);
        for (List<SampledFunction> namesakes : sharing(alike, FunctionLabels::hintInModule)) {
            addPlaces(namesakes);
        }
        for (List<SampledFunction> namesakes : sharing(alike, FunctionLabels::hintInModule)) {
            namesakes.sort((a, b) -> {
                int order = a.compareByPlace(b);
                return order != 0 ? order : String.valueOf(a.name).compareTo(String.valueOf(b.name));
            });
            for (int i = 0; i < namesakes.size(); i++) {
                append(namesakes.get(i), "#" + (i + 1));
            }
        }
    }

    /** Adds the first word in which the full names differ, and more for those that share that word too. */
    private static void addDifferences(
            List<SampledFunction> alike, Map<SampledFunction, List<String>> words, int from, int wordsLeft) {
        int longest = 0;
        for (SampledFunction function : alike) {
            longest = Math.max(longest, words.getOrDefault(function, List.of()).size());
        }
        for (int at = from; at < longest && wordsLeft > 0; at++) {
            int index = at;
            Function<SampledFunction, String> word = function -> {
                List<String> own = words.getOrDefault(function, List.of());
                return index < own.size() ? own.get(index) : "";
            };
            String first = word.apply(alike.getFirst());
            for (SampledFunction other : alike) {
                if (!word.apply(other).equals(first)) {
                    alike.forEach(function -> append(function, word.apply(function)));
                    sharing(alike, word).forEach(group -> addDifferences(group, words, index + 1, wordsLeft - 1));
                    return;
                }
            }
        }
    }

    /** Returns the words that shortening has left out of a name, but for the return type, which seldom says much. */
    private List<String> argumentsOf(SampledFunction function, List<String> ownWords) {
        List<String> words = wordsOf(fullName(function));
        words.subList(0, Math.max(words.indexOf(ownWords.getFirst()), 0)).clear();
        words.removeAll(ownWords);
        return words;
    }

    /** Splits a name into identifiers, lambdas' numbers, and runs of {@code *} and {@code &}. */
    private static List<String> wordsOf(String name) {
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < name.length()) {
            int start = at++;
            char first = name.charAt(start);
            boolean isPointer = first == '*' || first == '&';
            if (isPointer || first == '#' || isWordCharacter(first)) {
                while (at < name.length()
                        && (isPointer ? name.charAt(at) == first : isWordCharacter(name.charAt(at)))) {
                    at++;
                }
                String word = name.substring(start, Math.min(at, start + WORD_LENGTH_LIMIT));
                if (!NOISE.contains(word)) {
                    words.add(first == '#' ? "lambda" + word : word);
                }
            }
        }
        return words;
    }

    private static boolean isWordCharacter(char character) {
        return character == '_' || Character.isLetterOrDigit(character);
    }

    private static void addPlaces(List<SampledFunction> namesakes) {
        Set<String> files = new HashSet<>();
        Set<Integer> lines = new HashSet<>();
        for (SampledFunction function : namesakes) {
            lines.add(function.line());
            if (function.file() != null) {
                files.add(function.file());
            }
        }
        if (files.size() == 1 && lines.size() == 1 && !lines.contains(0)) {
            // They are instances of one template.
            return;
        }
        ShortPaths paths = new ShortPaths();
        paths.keepApart(files);
        for (SampledFunction function : namesakes) {
            String file = function.file();
            if (file != null && files.size() == namesakes.size()) {
                append(function, paths.shorten(file));
            } else if (file != null && function.line() != 0) {
                append(function, paths.shorten(file) + ":" + function.line());
            } else if (function.start >= 0) {
                append(function, "0x" + Long.toHexString(function.start));
            }
        }
    }

    private String fullName(SampledFunction function) {
        return function.name == null
                ? ""
                : RustHashes.withoutSuffix(withoutClone(function, style.fullName(function.name)));
    }

    /** Debug data makes one function of all clones and parts, whichever symbol has lent it its name. */
    private static String withoutClone(SampledFunction function, String text) {
        int clone = function.line() == 0 ? -1 : text.indexOf(" [clone ");
        return clone < 0 ? text : text.substring(0, clone);
    }

    /** Returns the groups of two or more functions that have the same key. */
    private static List<List<SampledFunction>> sharing(
            List<SampledFunction> functions, Function<SampledFunction, String> key) {
        Map<String, List<SampledFunction>> groups = new HashMap<>();
        List<List<SampledFunction>> shared = new ArrayList<>();
        for (SampledFunction function : functions) {
            List<SampledFunction> group = groups.computeIfAbsent(key.apply(function), _ -> new ArrayList<>(2));
            group.add(function);
            if (group.size() == 2) {
                shared.add(group);
            }
        }
        return shared;
    }

    /** Tables have a column for the module, so namesakes in two modules need no hint. */
    private static String hintInModule(SampledFunction function) {
        return function.label + '\0' + function.module();
    }

    private static void append(SampledFunction function, String hint) {
        function.label += function.label.isEmpty() || hint.isEmpty() ? hint : " " + hint;
    }
}

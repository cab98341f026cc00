package dev.objlens.dist;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a {@code --help} text.
 *
 * @param name the command, or empty for the program itself
 * @param usages the lines that start with "Usage:" or stand under it
 * @param body the lines between the usages and the examples
 */
record HelpPage(String name, String summary, List<String> usages, List<Line> body, List<String> examples) {
    /** A term and its meaning are two or more spaces apart. */
    private static final Pattern ITEM = Pattern.compile(" {2,6}(\\S+(?: \\S+)*)(?: {2,}(.*))?");

    sealed interface Line {}

    /** Prose, a heading, or an empty line. */
    record Text(String text) implements Line {}

    /** A line whose spaces matter. */
    record Verbatim(String text) implements Line {}

    /** An entry of a list: an option such as {@code -e, --exe FILE}, a command or a subcommand. */
    record Item(String term, String meaning) implements Line {
        private static final Pattern FLAG = Pattern.compile("(?:^|, )(--?\\w[\\w-]*)");
        private static final Pattern VALUE = Pattern.compile(".*\\w[ =]([^ \\[\\]-][^ \\]]*)");

        List<String> flags() {
            String spelledOut = term.replaceAll("--\\[no-]([\\w-]+)", "--$1, --no-$1");
            return FLAG.matcher(spelledOut).results().map(flag -> flag.group(1)).toList();
        }

        /** Returns the name of the value that must follow the option, or an empty string. */
        String value() {
            Matcher value = VALUE.matcher(term);
            return value.matches() ? value.group(1) : "";
        }

        /** Returns the values listed as {@code a|b} in the term, or as "a, b or c" in the meaning. */
        List<String> choices() {
            if (value().contains("|")) {
                return List.of(value().split("\\|", -1));
            }
            String list = meaning.replace(" (the default)", "").replaceFirst("^.*: ", "");
            return !value().isEmpty() && list.matches("[\\w.-]+(, [\\w.-]+)*(,| or) [\\w.-]+")
                    ? List.of(list.split(", | or ", -1))
                    : List.of();
        }
    }

    static HelpPage parse(String name, String summary, String help) {
        List<String> usages = new ArrayList<>();
        List<Line> body = new ArrayList<>();
        List<String> examples = new ArrayList<>();
        boolean inExamples = false;
        for (String line : help.lines().toList()) {
            if (body.isEmpty() && line.matches("(Usage:| +) objlens .*")) {
                usages.add(line.substring(line.indexOf("objlens")));
            } else if (line.matches("Examples?:")) {
                inExamples = true;
            } else if (inExamples && line.startsWith("  ")) {
                examples.add(line.substring(2));
            } else {
                inExamples = false;
                add(line, body);
            }
        }
        if (usages.isEmpty()) {
            throw new IllegalArgumentException("the help of '" + name + "' does not start with 'Usage: objlens'");
        }
        return new HelpPage(name, summary, usages, body, examples);
    }

    private static void add(String line, List<Line> body) {
        Matcher item = ITEM.matcher(line);
        if (item.matches() && (item.group(2) != null || item.group(1).startsWith("-"))) {
            body.add(new Item(item.group(1), item.group(2) == null ? "" : item.group(2)));
        } else if (line.startsWith(" ") && !body.isEmpty() && body.getLast() instanceof Item last) {
            body.set(body.size() - 1, new Item(last.term(), (last.meaning() + " " + line.strip()).strip()));
        } else {
            body.add(line.contains("  ") ? new Verbatim(line) : new Text(line));
        }
    }

    List<Item> items() {
        return body.stream()
                .filter(Item.class::isInstance)
                .map(Item.class::cast)
                .toList();
    }

    /** Returns the options, with {@code --help}, which not every text lists. */
    List<Item> options() {
        List<Item> options = new ArrayList<>(items());
        options.removeIf(item -> item.flags().isEmpty());
        if (options.stream().noneMatch(option -> option.flags().contains("--help"))) {
            options.add(new Item("--help", "show options and examples"));
        }
        return options;
    }

    /** Returns the lower-case words that follow the command in its usages. */
    List<String> subcommands() {
        return usages.stream()
                .map(usage -> usage.split(" ", -1))
                .filter(words -> words.length > 2 && words[2].matches("[a-z][a-z-]*"))
                .map(words -> words[2])
                .distinct()
                .toList();
    }
}

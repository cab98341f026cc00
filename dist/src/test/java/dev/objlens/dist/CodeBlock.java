package dev.objlens.dist;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A code block of the manual. docs/architecture.md says what its label means. */
record CodeBlock(String page, long line, String label, String text) {
    /** A fenced block, or else the first line of an indented one, which has no label. */
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^ *(```+|~~~+)([^\\n]*)\\n(.*?)(?:^ *\\1$|\\z)|(?<=\\n\\n)(?: {4}|\\t)[^\\n]*");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Fixtures.root().resolve("docs"))) {
            return Stream.concat(Stream.of(Fixtures.root().resolve("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    static List<CodeBlock> all() throws IOException {
        List<CodeBlock> blocks = new ArrayList<>();
        for (Path page : pages()) {
            blocks.addAll(parse(Fixtures.root().relativize(page).toString(), Files.readString(page)));
        }
        return blocks;
    }

    static List<CodeBlock> parse(String page, String markdown) {
        List<CodeBlock> blocks = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(markdown); block.find(); ) {
            long line = markdown.substring(0, block.start()).lines().count() + 1;
            blocks.add(
                    block.group(1) == null
                            ? new CodeBlock(page, line, "", block.group())
                            : new CodeBlock(page, line, block.group(2).strip(), block.group(3)));
        }
        return blocks;
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}

package dev.objlens.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each command that the manual shows with its output. A line of dots there stands for any lines. */
class DocsTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ (?:bin/)?(objlens .*)\\n((?:(?!\\$ |```).*\\n)*)");

    static List<Arguments> examples() throws IOException {
        List<Arguments> examples = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Fixtures.root().resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(Fixtures.root().resolve("README.md")), docs.sorted())
                    .toList()) {
                if (page.toString().endsWith(".md")) {
                    EXAMPLE.matcher(Files.readString(page))
                            .results()
                            .forEach(found -> examples.add(Arguments.of(found.group(1), found.group(2))));
                }
            }
        }
        return examples;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void printsWhatTheManualShows(String command, String shown) {
        Run run = Run.process(
                new ProcessBuilder("sh", "-c", "bin/" + command)
                        .directory(Fixtures.root().toFile()),
                "");
        assertThat(run.out().strip()).containsSubsequence(shown.strip().split("(?m)^ *\\.\\.\\.$", -1));
    }
}

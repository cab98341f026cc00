package dev.objlens.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the manual, as docs/architecture.md describes, and follows its links. */
class DocsTest {
    private static final Pattern STEP = Pattern.compile("(?m)^\\$ (.*)\\n((?:(?!\\$ ).*\\n)*)");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    /** Ends a step's output with its status, which it leaves in place for {@code echo $?}. */
    private static final String END_STEP = "\nstatus=$?; printf '\\0%s\\0' $status; (exit $status)\n";

    @TempDir
    static Path scratch;

    private static Path jars;

    @BeforeAll
    static void build() throws IOException {
        jars = Checkout.jars();
    }

    /** {@code -Ddocs.page=profile.md} limits the run to one page. */
    @TestFactory
    List<DynamicTest> examples() throws IOException {
        String page = System.getProperty("docs.page", "");
        return checks(CodeBlock.all().stream()
                .filter(block -> block.page().endsWith(page))
                .toList());
    }

    @TestFactory
    List<DynamicTest> examplesOfTheFirstRelease() throws IOException {
        return checks(CodeBlock.parse("0.1.0.md", Files.readString(Fixtures.path("released/0.1.0.md"))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```\nobjlens --version\n```\n",
                "Text.\n\n    objlens --version\n",
                "```sh\nobjlens --version\n```\n",
                "```text output\n1\n```\n",
                "```console\nobjlens --version\n```\n",
                "```console\n$ false\n```\n",
                "```console\n$ echo a; echo b\na\n```\n",
                "```console\n$ echo a; echo b\n...b\n```\n",
                "```console\n$ echo a >&2\n```\n",
                "```console\n$ exit\n$ echo a\na\n```\n",
                "```java\nvoid main() {}\n```\n",
                "```java\nvoid main() { IO.println(1); }\n```\n```text output\n2\n```\n",
                "```java\nimport dev.objlens.cli.Console;\nvoid main() {}\n```\n```text output\n```\n"
            })
    void aBlockThatIsWrongOrNotRunFails(String markdown) {
        DynamicTest check = checks(CodeBlock.parse("page.md", markdown)).getFirst();
        assertThatThrownBy(check.getExecutable()::execute).isInstanceOf(AssertionError.class);
    }

    @ParameterizedTest
    @MethodSource("dev.objlens.dist.CodeBlock#pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as(page + link.group()).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(page + link.group()).contains(link.group(2));
            }
        }
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        List<Path> pages = CodeBlock.pages();
        assertThat(Files.readString(pages.getFirst()))
                .contains(pages.stream()
                        .skip(1)
                        .map(page -> "(" + Fixtures.root().relativize(page))
                        .toList());
    }

    private static List<DynamicTest> checks(List<CodeBlock> blocks) {
        List<DynamicTest> checks = new ArrayList<>();
        for (Iterator<CodeBlock> rest = blocks.iterator(); rest.hasNext(); ) {
            CodeBlock block = rest.next();
            if (block.label().matches("console( needs .+)?")) {
                checks.add(dynamicTest(block.toString(), () -> runSession(block)));
            } else if (block.label().equals("java") && rest.hasNext()) {
                CodeBlock output = rest.next();
                checks.add(dynamicTest(block.toString(), () -> runProgram(block, output)));
            } else if (!block.label().matches("text (format|diagram)") && !isRunElsewhere(block)) {
                checks.add(dynamicTest(
                        block.toString(),
                        () -> fail(block + ": nothing runs this block; see Examples in docs/architecture.md")));
            }
        }
        return checks;
    }

    /** .ci/check-release runs the first page's blocks, and the Spark module's tests those of the second. */
    private static boolean isRunElsewhere(CodeBlock block) {
        return block.label().equals("sh") && block.page().matches("docs/(install|spark)\\.md");
    }

    private static void runSession(CodeBlock block) throws IOException {
        Stream.of(block.label().split(" ", -1)).skip(2).forEach(Peers::tool);
        assertThat(block.text()).as(block.toString()).startsWith("$ ");
        List<MatchResult> steps = STEP.matcher(block.text()).results().toList();
        String script = steps.stream().map(step -> step.group(1) + END_STEP).collect(joining());
        String[] results =
                run(newFolder(), "sh", "-c", "exec 2>&1\n" + script).out().split("\0", -1);
        assertThat(results).as(block.toString()).hasSize(2 * steps.size() + 1);
        for (int i = 0; i < steps.size(); i++) {
            String place = block + ": " + steps.get(i).group(1);
            assertPrints(place, results[2 * i], steps.get(i).group(2));
            if (i + 1 == steps.size() || !steps.get(i + 1).group(1).equals("echo $?")) {
                assertThat(results[2 * i + 1]).as("status of " + place).isEqualTo("0");
            }
        }
    }

    private static void runProgram(CodeBlock program, CodeBlock output) throws IOException {
        assertThat(output.label()).as("the block after " + program).isEqualTo("text output");
        Path folder = newFolder();
        Path source = Files.writeString(folder.resolve("Example.java"), program.text());
        StringWriter messages = new StringWriter();
        PrintWriter log = new PrintWriter(messages);
        String[] arguments = {"-cp", ".", "-p", jars.toString(), "--add-modules", "ALL-MODULE-PATH", source.toString()};
        if (ToolProvider.findFirst("javac").orElseThrow().run(log, log, arguments) != 0) {
            fail(program + ": " + messages);
        }
        String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
        Run run = run(folder, java, "--enable-native-access=ALL-UNNAMED", "-cp", ".:" + jars + "/*", "Example");
        assertPrints(program.toString(), run.succeeded() + run.err(), output.text());
    }

    private static void assertPrints(String place, String printed, String shown) {
        String pattern = shown.lines()
                .map(line ->
                        line.equals("...") ? "(?s:.*\\n)?" : Pattern.quote(line).replace("...", "\\E.*\\Q") + "\\n")
                .collect(joining());
        if (!printed.matches(pattern)) {
            assertThat(printed).as(place).isEqualTo(shown);
        }
    }

    private static Path newFolder() throws IOException {
        return Files.createTempDirectory(scratch, "example");
    }

    private static Run run(Path folder, String... command) throws IOException {
        Path bin =
                Files.createSymbolicLink(folder.resolve("bin"), Fixtures.root().resolve("bin"));
        Path testdata = Files.createSymbolicLink(folder.resolve("testdata"), Fixtures.path(""));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("PATH", bin + ":" + System.getenv("PATH"));
        builder.environment().put("HOME", folder.toString());
        builder.environment().put("OBJLENS_CACHE", folder.resolve("cache").toString());
        Run run = Run.process(builder, "");
        // JUnit warns of each link that it has to clear away.
        Files.delete(bin);
        Files.delete(testdata);
        return run;
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}

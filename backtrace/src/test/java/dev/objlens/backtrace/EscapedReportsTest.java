package dev.objlens.backtrace;

import static dev.objlens.backtrace.Crashes.annotate;
import static dev.objlens.backtrace.Crashes.read;
import static dev.objlens.backtrace.Crashes.text;
import static dev.objlens.backtrace.StoredReportsTest.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.objlens.backtrace.model.CallStack;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.testdata.JsonTree;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A report that a logger has put on one line must come out as if it had been named first and logged then. */
class EscapedReportsTest {
    static final List<String> REPORTS = StoredReportsTest.ALL_REPORTS.stream()
            .filter(name -> !name.endsWith(".ips"))
            .toList();

    @ParameterizedTest
    @FieldSource("REPORTS")
    void inAJsonString(String name) {
        String report = "crash:\n" + text(name);
        String once = annotate(json(report), ALL);

        assertThat(once).hasLineCount(1);
        assertThat(lf(JsonTree.parse(once).text("log"))).isEqualTo(lf(annotate(report, ALL)));
        assertThat(annotate(once, ALL)).isEqualTo(once);
        assertThat(read(json(report), ALL).stacks()).isNotEmpty().allMatch(stack -> stack.line() == 1);
    }

    @ParameterizedTest
    @FieldSource("REPORTS")
    void inRsyslogsOctal(String name) {
        String report = "crash:\n" + lf(text(name)).strip();

        assertThat(annotate(syslog(report), ALL))
                .isEqualTo(syslog(annotate(report + "\n", ALL).strip()));
    }

    @ParameterizedTest
    @FieldSource("REPORTS")
    void inDockersJsonLines(String name) {
        String log = text(name).lines().map(line -> json(line + "\n")).collect(Collectors.joining());

        assertThat(read(log, ALL).stacks().stream().map(Crashes::lines))
                .isEqualTo(read(text(name), ALL).stacks().stream()
                        .map(Crashes::lines)
                        .toList());
        assertThat(annotate(log, ALL).lines().map(JsonTree::parse))
                .hasSameSizeAs(log.lines().toList());
    }

    @Test
    void aReportMayBeLongerThanAnyFrame() {
        String report = "filler\n".repeat(20_000) + text("android/tombstone");

        assertThat(Crashes.firstStack(json(report), ALL)).startsWith(Crashes.CART.toArray(String[]::new));
    }

    @Test
    void whatOnlyLooksEscapedIsNot() {
        assertThat(modules("at \"C:\\new\\net.dll+0x10\"\n")).containsExactly("C:\\new\\net.dll");
        assertThat(modules("at bin\\node.exe+0x10\n")).containsExactly("bin\\node.exe");
        assertThat(modules(json("at C:\\new\\net.dll+0x10\n"))).containsExactly("C:\\new\\net.dll");
        assertThat(modules("#012 0x401136 (/a/shop+0x1136)\n")).containsExactly("/a/shop");
    }

    private static List<String> modules(String log) {
        return read(log, ALL).stacks().stream()
                .map(CallStack::frames)
                .flatMap(List::stream)
                .map(StackFrame::module)
                .map(module -> module.path())
                .toList();
    }

    private static String json(String text) {
        return "{\"log\":\"" + new String(JsonStringEncoder.getInstance().quoteAsString(text))
                + "\",\"stream\":\"stderr\"}\n";
    }

    private static String syslog(String text) {
        return "Jan  2 10:00:00 host shop[7]: "
                + text.replace("\n", "#012").replace("\t", "#011").replace("\033", "#033") + "\n";
    }

    private static String lf(String text) {
        return text.replace("\r", "");
    }
}

package dev.objlens.profiler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.cli.Output;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackTable;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import one.convert.Arguments;
import one.convert.CallStack;
import one.convert.FlameGraph;
import one.convert.Frame;

/** One HTML page that needs nothing else, drawn by async-profiler's renderer. */
public final class FlamePage {
    /** A browser's canvas is at most 32,767 pixels high, and a frame takes 16. */
    private static final int DEPTH_LIMIT = 2000;

    private static final String NAMES_START = "const cpool = [";
    private static final String NAMES_END = "\n];";

    /** A deep graph would open at its thin tips. */
    private static final String SCROLL_TO_ROOT = "<script>scrollTo(0, document.body.scrollHeight)</script>";

    private FlamePage() {}

    public static void write(Profile profile, Sites sites, Event event, Style style, String input, Output out) {
        Labels labels = new Labels(sites, style, label -> type(label) + ":" + label.text());
        StackTable stacks = labels.fold(profile, event);
        Arguments arguments = new Arguments();
        arguments.title = escape(Style.printable(input) + ": " + style.weights(event));
        FlameGraph graph = new FlameGraph(arguments);
        CallStack stack = new CallStack();
        for (int row = 0; row < stacks.rows(); row++) {
            stack.clear();
            for (int i = 0; i < Math.min(stacks.length(row), DEPTH_LIMIT); i++) {
                Labels.Label label = labels.get(stacks.item(row, i));
                stack.push(label.text(), type(label));
            }
            if (stacks.length(row) > DEPTH_LIMIT) {
                stack.push("[deeper frames]", Frame.TYPE_NATIVE);
            }
            if (stacks.count(row) > 0) {
                graph.addSample(stack, stacks.count(row));
            }
        }
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        graph.dump(new PrintStream(page, false, UTF_8));
        out.sink().text(withInertNames(page.toString(UTF_8)).replace("</body>", SCROLL_TO_ROOT + "</body>"));
    }

    /** The renderer quotes names for JavaScript but not for HTML, where {@code </script>} or {@code <!--} would act. */
    private static String withInertNames(String page) {
        int start = page.lastIndexOf("\n" + NAMES_START);
        int end = page.indexOf(NAMES_END, start);
        return page.substring(0, start) + page.substring(start, end).replace("<", "\\x3c") + page.substring(end);
    }

    private static byte type(Labels.Label label) {
        return switch (label.kind()) {
            case INLINED -> Frame.TYPE_INLINED;
            case KERNEL -> Frame.TYPE_KERNEL;
            case GENERATED -> Frame.TYPE_JIT_COMPILED;
            case THREAD, NATIVE -> label.text().contains("::") ? Frame.TYPE_CPP : Frame.TYPE_NATIVE;
        };
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}

package dev.objlens.backtrace.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Apple's {@code .ips} crash reports: a line of JSON whose {@code bug_type} is 309, and then one JSON object. A frame
 * there is an {@code imageOffset} into one of the {@code usedImages}. The stacks are listed below the object.
 */
final class IpsFormat extends ReportFormat {
    private static final String BUG_TYPE = "\"bug_type\"";
    private static final int LONGEST_BODY = 32 << 20;

    private final Consumer<String> problems;
    private @Nullable StringBuilder body;
    private long headerLine;

    /** The column at which the JSON starts, after the log's prefix. */
    private int column;

    private int depth;

    IpsFormat(Consumer<String> problems) {
        super("apple", 0);
        this.problems = problems;
    }

    @Override
    List<String> keywords() {
        return List.of(BUG_TYPE);
    }

    @Override
    boolean readsEveryLine() {
        return body != null;
    }

    @Override
    boolean read(LogLine line) {
        if (body == null) {
            int key = line.text.indexOf(BUG_TYPE);
            int open = key < 0 ? -1 : line.text.indexOf('{');
            if (open >= 0 && open < key && line.has("\"309\"", line.text.indexOf('"', key + BUG_TYPE.length()))) {
                body = new StringBuilder();
                headerLine = line.number();
                column = open;
                depth = 0;
            }
            return false;
        }
        String text = line.rest(column);
        if (body.length() + text.length() > LONGEST_BODY
                || (depth == 0 && !text.isBlank() && !text.strip().startsWith("{"))) {
            endOfLog();
            return false;
        }
        body.append(text).append('\n');
        depth += nesting(text);
        if (depth <= 0 && !text.isBlank()) {
            String json = body.toString();
            body = null;
            try {
                addStacks(IpsValue.parse(json), line);
            } catch (IOException e) {
                problems.accept("line " + headerLine + ": the .ips report is not valid JSON");
            }
            endPassage();
        }
        return true;
    }

    /** Gives up a report that has not ended. */
    void endOfLog() {
        if (body != null) {
            problems.accept("line " + headerLine + ": the .ips report is incomplete");
        }
        body = null;
    }

    /** Returns how many more objects a line opens than it closes. A JSON string cannot span lines. */
    private static int nesting(String text) {
        int change = 0;
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            quoted ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            change += quoted ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
        }
        return change;
    }

    private void addStacks(IpsValue report, LogLine line) {
        List<IpsValue> images = report.get("usedImages").items();
        addStack(report.get("lastExceptionBacktrace").items(), images, line, "Last Exception Backtrace");
        List<IpsValue> threads = report.get("threads").items();
        for (int i = 0; i < threads.size(); i++) {
            String title =
                    "Thread " + i + (threads.get(i).get("triggered").text().equals("true") ? " Crashed" : "");
            addStack(threads.get(i).get("frames").items(), images, line, title);
        }
    }

    private void addStack(List<IpsValue> frames, List<IpsValue> images, LogLine line, String title) {
        for (IpsValue entry : frames) {
            boolean exact = openStack() == null && title.startsWith("Thread");
            ReportedFrame frame = new ReportedFrame(line, 0, exact ? AddressKind.EXACT : AddressKind.RETURN);
            long index = entry.get("imageIndex").number();
            IpsValue image = index >= 0 && index < images.size() ? images.get((int) index) : IpsValue.ABSENT;
            long offset = entry.get("imageOffset").number();
            frame.at(image.get("base").number() + offset);
            String path = image.get(image.fields().containsKey("path") ? "path" : "name")
                    .text();
            if (!path.isEmpty()) {
                frame.in(
                        new CrashModule(path, AppleFormat.uuid(image.get("uuid").text())), Basis.IMAGE_OFFSET, offset);
            }
            frame.symbol =
                    entry.fields().containsKey("symbol") ? entry.get("symbol").text() : null;
            ReportedStack stack = add(frame);
            stack.title = title;
            stack.crashed = title.endsWith("Crashed");
            stack.listedBelow = true;
        }
        endStack();
    }

    /** A JSON value. What is absent, or of another type than expected, reads as empty or 0. */
    private record IpsValue(String text, long number, List<IpsValue> items, Map<String, IpsValue> fields) {
        static final IpsValue ABSENT = new IpsValue("", 0, List.of(), Map.of());

        static IpsValue parse(String document) throws IOException {
            try (JsonParser parser = new JsonFactory().createParser(document)) {
                parser.nextToken();
                return read(parser);
            }
        }

        IpsValue get(String field) {
            return fields.getOrDefault(field, ABSENT);
        }

        private static IpsValue read(JsonParser parser) throws IOException {
            if (parser.currentToken() == JsonToken.START_ARRAY) {
                List<IpsValue> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser));
                }
                return new IpsValue("", 0, items, Map.of());
            }
            if (parser.currentToken() == JsonToken.START_OBJECT) {
                Map<String, IpsValue> fields = new HashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(name, read(parser));
                }
                return new IpsValue("", 0, List.of(), fields);
            }
            boolean isInteger = parser.currentToken() == JsonToken.VALUE_NUMBER_INT;
            long number = isInteger ? parser.getNumberValue().longValue() : 0;
            return new IpsValue(String.valueOf(parser.getText()), number, List.of(), Map.of());
        }
    }
}

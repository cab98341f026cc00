package dev.objlens.backtrace.report;

import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import dev.objlens.common.object.BuildId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sanitizers, and the stack dumps of LLVM's own tools, which look much the same.
 *
 * <pre>
 * #0 0x55e67f833c16  (/srv/shop+0x116c16) (BuildId: 7425...)
 * #1 0x55e67f833c3d in shop::commit(int*) /src/cart.cpp:14:3
 * #2 &lt;null&gt; &lt;null&gt; (shop+0xea4e9)
 * </pre>
 *
 * <p>A sanitizer's {@code StackTrace::PrintTo} moves each return address back into its call. LLVM's tools do not, and
 * are told by their addresses of 16 digits.
 */
final class SanitizerFormat extends ReportFormat {

    private static final String TITLE = "Sanitizer: ";
    private static final String BUILD_ID = " (BuildId: ";
    private static final String NO_NAME = "<null>";
    private static final int PADDED_ADDRESS_LENGTH = 18;

    /** Set from a report's title on. Its stacks are one passage, so that each can show a file to be another build. */
    private boolean inReport;

    private long lastNumber;
    private @Nullable CrashModule lastModule;
    private String lastPath = "";
    private String lastIdText = "";

    SanitizerFormat() {
        super("sanitizer", 8);
    }

    @Override
    List<String> keywords() {
        return List.of("+0x", "% 0x", TITLE);
    }

    @Override
    boolean read(LogLine line) {
        if (line.contains(TITLE)) {
            endPassage();
            inReport = !line.contains("SUMMARY: ");
        }
        int start = line.frameNumber();
        int body = start < 0 ? -1 : line.afterBlanks(line.afterDecimal(start + 1));
        return (!line.has("0x", body) && readSummary(line)) || (start >= 0 && readFrame(line, start, body));
    }

    @Override
    void complete(Passage ended) {
        inReport = false;
    }

    private boolean readFrame(LogLine line, int start, int body) {
        int addressEnd = line.afterAddress(body);
        boolean raw = addressEnd - body == PADDED_ADDRESS_LENGTH;
        ReportedFrame frame = new ReportedFrame(line, start, raw ? AddressKind.RETURN : AddressKind.INSIDE_CALL);
        int namesStart = line.beforeBlanks(body);
        if (addressEnd > 0) {
            frame.at(line.address(body));
            namesStart = addressEnd;
        }
        int moduleStart = readModule(frame, namesStart);
        int namesEnd = moduleStart < 0 ? line.text.length() : Math.max(namesStart, line.beforeBlanks(moduleStart));
        boolean named = line.has(ReportedFrame.BEFORE_FUNCTION, namesStart);
        if (moduleStart < 0
                && !(addressEnd > 0 && (named || line.has("(<unknown module>)", line.afterBlanks(addressEnd))))) {
            return false;
        }
        if (namesStart < namesEnd) {
            readNames(frame, Math.min(namesEnd, line.afterBlanks(named ? namesStart + 3 : namesStart)), namesEnd);
        }
        if (frame.given == null && moduleStart >= 0) {
            // One of the two blanks that follow an address without a name is dropped.
            frame.replacing(namesStart, Math.max(namesEnd, moduleStart - 1));
        }
        long number = line.decimal(start + 1);
        if (number <= lastNumber && inReport) {
            endStack();
        } else if (number <= lastNumber) {
            endPassage();
        }
        lastNumber = number;
        if (number == 0) {
            frame.kind = raw ? AddressKind.RETURN : AddressKind.EXACT;
            frame.mayBeInsideCall = !raw;
        }
        add(frame);
        return true;
    }

    /** Reads {@code (PATH+0xOFFSET)} and the build id after it, and returns the position of the parenthesis or -1. */
    private int readModule(ReportedFrame frame, int from) {
        LogLine line = frame.line;
        int plus = offsetOfModule(line, from);
        if (plus < 0) {
            return -1;
        }
        // The path may have parentheses of its own, as "Program Files (x86)" does.
        int open = plus;
        for (int depth = 1; depth > 0 && --open >= from; ) {
            char character = line.text.charAt(open);
            depth += character == ')' ? 1 : character == '(' ? -1 : 0;
        }
        if (open < from || !line.isBlank(open - 1) || open + 1 == plus || line.isBlank(plus - 1)) {
            return -1;
        }
        int rest = line.afterAddress(plus + 1) + 1;
        frame.in(module(line, open + 1, plus, rest), Basis.LINK_ADDRESS, line.address(plus + 1));
        return open;
    }

    /**
     * Returns the position of the first {@code +0xOFFSET)}, or -1. The search stops at the next frame number, since
     * some loggers join a report's lines with blanks.
     */
    private static int offsetOfModule(LogLine line, int from) {
        for (int at = from; !line.isEnd(at); at++) {
            char character = line.at(at);
            if (character == '#' && line.isBlank(line.afterDecimal(at + 1))) {
                return -1;
            }
            if (character == '+' && line.at(line.afterAddress(at + 1)) == ')') {
                return at;
            }
        }
        return -1;
    }

    /** Most frames are in the module of the frame before, which is then not parsed again. */
    private CrashModule module(LogLine line, int pathStart, int pathEnd, int rest) {
        String path = line.text.substring(pathStart, pathEnd);
        String idText = line.text.substring(rest);
        if (lastModule == null || !path.equals(lastPath) || !idText.equals(lastIdText)) {
            BuildId id = line.has(BUILD_ID, rest) ? line.buildId(rest + BUILD_ID.length()) : null;
            lastModule = new CrashModule(withoutArchitecture(LogLine.decode(path)), id);
            lastPath = path;
            lastIdText = idText;
        }
        return lastModule;
    }

    /** On Apple's systems the slice follows the path, as in {@code /bin/shop:arm64}. */
    private static String withoutArchitecture(String path) {
        int colon = path.lastIndexOf(':');
        boolean slice = path.startsWith("arm", colon + 1)
                || path.startsWith("x86_64", colon + 1)
                || path.startsWith("i386", colon + 1);
        return colon > 0 && slice ? path.substring(0, colon) : path;
    }

    /** Reads {@code FUNCTION} or {@code FUNCTION FILE:LINE[:COLUMN]}. */
    private static void readNames(ReportedFrame frame, int start, int end) {
        LogLine line = frame.line;
        int folder = line.text.indexOf(" /", start);
        int file = Math.max(start, folder >= 0 && folder < end ? folder + 1 : line.wordStart(end));
        String function = line.part(start, line.has(" at ", file - 4) ? Math.max(start, file - 4) : file);
        frame.given = SourcePlaces.read(line, function.strip(), file, end);
        if (frame.given == null) {
            String name = line.part(start, end).replace(NO_NAME, "").strip();
            frame.symbol = name.isEmpty() || name.startsWith("(<unknown") ? null : name;
        }
    }

    private boolean readSummary(LogLine line) {
        int start = line.text.indexOf("SUMMARY: ");
        if (start < 0) {
            return false;
        }
        ReportedFrame frame = new ReportedFrame(line, start, AddressKind.EXACT);
        if (readModule(frame, start) < 0) {
            return false;
        }
        int end = line.afterAddress(offsetOfModule(line, start) + 1) + 1;
        if (line.has(BUILD_ID, end)) {
            end = Math.max(end, line.text.indexOf(')', end) + 1);
        }
        endPassage();
        add(frame.endingAt(end)).repeats = true;
        endPassage();
        return true;
    }
}

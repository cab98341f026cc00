package dev.objlens.backtrace.report;

import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * glibc's {@code backtrace_symbols}, which puts a blank before the bracket, and {@code backtrace_symbols_fd}. Both print
 * return addresses.
 *
 * <pre>
 * ./shop(+0x11b5) [0x55df2555c1b5]      the offset is a link address
 * ./shop(main+0x11)[0x4011a2]           and "main+0" if the offset is 0
 * ./shop() [0x4011f4]                   loaded at its link address
 * ./shop[0x4011f4]                      likewise
 * </pre>
 */
final class GlibcFormat extends ReportFormat {
    private final Set<String> binaryNames = new HashSet<>();

    GlibcFormat(List<Path> binaries) {
        super("glibc", 0);
        for (Path binary : binaries) {
            binaryNames.add(String.valueOf(binary.getFileName()));
        }
    }

    @Override
    List<String> keywords() {
        return List.of("[0x");
    }

    @Override
    boolean read(LogLine line) {
        int bracket = line.text.lastIndexOf("[0x");
        int close = bracket < 0 ? -1 : line.afterAddress(bracket + 1);
        if (close < 0 || line.at(close) != ']') {
            return false;
        }
        long address = line.address(bracket + 1);
        int parenthesis = line.at(bracket - 1) == ' ' ? bracket - 2 : bracket - 1;
        int open = line.at(parenthesis) == ')' ? line.text.lastIndexOf('(', parenthesis) : -1;
        int pathEnd = open < 0 ? bracket : open;
        int start = pathStart(line, pathEnd);
        boolean hasOffset = open >= 0 && open + 1 < parenthesis;
        // "table[0x10]" and "read() [0x10]" are common in any log, so without an offset the rest must be convincing.
        boolean endsLine = line.isEnd(close + 1) || ReportedFrame.hasAddition(line, close + 1);
        if (start == pathEnd
                || !(hasOffset
                        || (endsLine
                                && close - bracket > 8
                                && (isPath(line, start) || start == 0 || openStack() != null)))) {
            return false;
        }
        ReportedFrame frame = new ReportedFrame(line, start, AddressKind.RETURN).at(address);
        frame.in(new CrashModule(line.part(start, pathEnd), null), Basis.LINK_ADDRESS, address);
        if (hasOffset && !readOffset(frame, open + 1, parenthesis)) {
            return false;
        }
        add(frame.endingAt(close + 1));
        return true;
    }

    /**
     * Drops lines such as {@code buffer[0x12345678]}. A frame with neither a path nor an offset is real only in the
     * program itself, so its name must be the program's.
     */
    @Override
    void complete(Passage ended) {
        List<ReportedFrame> frames = ended.stacks.getFirst().frames;
        Set<String> programs = new HashSet<>(binaryNames);
        Set<String> doubtful = new HashSet<>();
        Set<String> aboveCertainFrame = new HashSet<>();
        for (ReportedFrame frame : frames) {
            String name = nameOf(frame);
            if (frame.offset != frame.address.orElseThrow() || isPath(frame.line, frame.column)) {
                programs.add(name);
                aboveCertainFrame.addAll(doubtful);
                doubtful.clear();
            } else if (aboveCertainFrame.contains(name)) {
                // The program has frames on both sides of libc's, as main and _start are.
                programs.add(name);
            } else {
                doubtful.add(name);
            }
        }
        frames.removeIf(frame -> !programs.contains(nameOf(frame)));
        if (frames.isEmpty()) {
            ended.stacks.clear();
        }
    }

    private static String nameOf(ReportedFrame frame) {
        return Objects.requireNonNull(frame.module).name();
    }

    private static boolean readOffset(ReportedFrame frame, int start, int end) {
        LogLine line = frame.line;
        int plus = line.text.lastIndexOf('+', end);
        boolean zero = plus + 2 == end && line.at(plus + 1) == '0';
        if (plus < start || !(zero || line.afterAddress(plus + 1) == end)) {
            return false;
        }
        frame.offset = zero ? 0 : line.address(plus + 1);
        if (plus > start) {
            frame.symbol = line.part(start, plus);
            frame.basis = Basis.SYMBOL;
        }
        return true;
    }

    /** A path with blanks, such as {@code /opt/My App/shop}, starts at the last word that starts like a path. */
    private static int pathStart(LogLine line, int end) {
        int word = line.wordStart(end);
        int quote = line.text.lastIndexOf('"', end);
        if (quote >= word && quote < end) {
            return quote + 1;
        }
        int start = word;
        while (start > 0 && !isPath(line, start)) {
            int previousEnd = line.beforeBlanks(start);
            if (previousEnd == 0 || ":]|".indexOf(line.at(previousEnd - 1)) >= 0) {
                return word;
            }
            start = line.wordStart(previousEnd);
        }
        return word < end && isPath(line, start) ? start : word;
    }

    private static boolean isPath(LogLine line, int start) {
        return line.at(start) == '/' || line.has("./", start) || line.has("../", start);
    }
}

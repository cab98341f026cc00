package dev.objlens.backtrace.report;

import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's {@code hs_err} logs. A frame has only its library's name and an offset from the library's start; the paths
 * follow near the end, under "Dynamic libraries". Return addresses are printed as they are.
 *
 * <pre>
 * # Problematic frame:
 * # C  [libshop.so+0x112d]  shop::addItem(int*)+0x0
 * V  [jvm.dll+0xa23840]
 * </pre>
 */
final class HotSpotFormat extends ReportFormat {
    private static final String PROBLEMATIC = "Problematic frame";
    private static final String NATIVE = "Native frames:";
    private static final String LIBRARIES = "Dynamic libraries:";

    /** The summary that the JVM prints to the console has the problematic frame, and no more follows. */
    private static final int LINES_AFTER_SUMMARY = 60;

    private final TreeMap<String, String> paths = new TreeMap<>();
    private @Nullable ReportedStack problematic;
    private long problematicLine = -1;
    private boolean hasNativeFrames;
    private boolean inLibraries;

    HotSpotFormat() {
        super("hs_err", 20_000);
    }

    @Override
    List<String> keywords() {
        return List.of("C  [", "V  [", "C [", "V [", PROBLEMATIC, NATIVE);
    }

    @Override
    boolean readsEveryLine() {
        return openPassage() != null;
    }

    @Override
    int patience() {
        return hasNativeFrames ? super.patience() : LINES_AFTER_SUMMARY;
    }

    @Override
    boolean read(LogLine line) {
        if (readFrame(line)) {
            return true;
        }
        if (line.contains(PROBLEMATIC)) {
            endPassage();
            problematicLine = line.ordinal + 1;
        } else if (line.contains(NATIVE) || line.contains("Java frames:")) {
            endStack();
            hasNativeFrames = true;
        } else if (line.contains(LIBRARIES)) {
            inLibraries = openPassage() != null;
        } else if (line.text.endsWith("END.") || line.contains("VM Arguments:")) {
            endPassage();
        } else if (inLibraries) {
            readLibrary(line);
        }
        return false;
    }

    private boolean readFrame(LogLine line) {
        int plus = line.text.indexOf("+0x");
        int close = plus < 0 ? -1 : line.afterAddress(plus + 1);
        int open = close < 0 || line.at(close) != ']' ? -1 : line.text.lastIndexOf('[', plus);
        int type = line.beforeBlanks(open) - 1;
        if (open < 0 || type + 1 == open || "CV".indexOf(line.at(type)) < 0 || !line.startsWord(type)) {
            return false;
        }
        ReportedFrame frame = new ReportedFrame(line, type, AddressKind.RETURN);
        frame.in(new CrashModule(line.part(open + 1, plus), null), Basis.IMAGE_OFFSET, line.address(plus + 1));
        int end = ReportedFrame.endOfText(line, close);
        int symbolPlus = line.text.lastIndexOf("+0x", end);
        if (symbolPlus > close && line.afterAddress(symbolPlus + 1) > 0) {
            frame.symbol = line.part(close + 1, symbolPlus).strip();
            frame.symbolOffset = line.address(symbolPlus + 1);
        }
        boolean isProblematic = line.ordinal == problematicLine;
        boolean isTop =
                openStack() == null && problematic != null && problematic.frames.getFirst().offset == frame.offset;
        if (isProblematic || isTop) {
            frame.kind = AddressKind.EXACT;
        }
        ReportedStack stack = add(frame.endingAt(end));
        stack.crashed |= isProblematic || isTop;
        if (isProblematic) {
            problematic = stack;
            stack.title = PROBLEMATIC;
            endStack();
        } else if (isTop && problematic != null) {
            problematic.repeats = true;
        }
        return true;
    }

    /** Linux has the lines of /proc/self/maps here. Windows and macOS have addresses, a tab and the path. */
    private void readLibrary(LogLine line) {
        int drive = line.text.indexOf(":\\");
        int slash = Math.max(line.text.indexOf("\t/"), line.text.indexOf(" /"));
        int start = drive > 0 ? drive - 1 : slash + 1;
        if ((drive > 0 || slash >= 0) && paths.size() < MOST_MODULES) {
            String path = line.rest(start).replace(" (deleted)", "");
            paths.putIfAbsent(new CrashModule(path, null).name(), path);
            keepOpen(line);
        }
    }

    @Override
    void complete(Passage ended) {
        for (ReportedStack stack : ended.stacks) {
            for (ReportedFrame frame : stack.frames) {
                String path = frame.module == null ? null : pathOf(frame.module.path());
                if (path != null) {
                    frame.module = new CrashModule(path, null);
                }
            }
        }
        paths.clear();
        problematic = null;
        hasNativeFrames = false;
        inLibraries = false;
    }

    /** A frame has the name by which a library was loaded, such as libz.so.1; the list has its file, libz.so.1.2.13. */
    private @Nullable String pathOf(String name) {
        Map.Entry<String, String> versioned = paths.containsKey(name) ? null : paths.ceilingEntry(name + ".");
        return versioned != null && versioned.getKey().startsWith(name + ".") ? versioned.getValue() : paths.get(name);
    }
}

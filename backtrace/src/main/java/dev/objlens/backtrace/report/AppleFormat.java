package dev.objlens.backtrace.report;

import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.text.Hex;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Apple's crash reports as text. A thread's first frame is exact and the others are return addresses. The images, with
 * their UUIDs, are listed at the end.
 *
 * <pre>
 * Thread 0 Crashed:
 * 0   Shop    0x0000000100c8d708 0x100c88000 + 22280
 * 1   dyld    0x000000018ddb30cc start + 2360
 *
 * Binary Images:
 * 0x100c88000 - 0x100c8ffff Shop arm64  &lt;4c4c44...&gt; /Applications/Shop.app/Shop
 * </pre>
 */
final class AppleFormat extends ReportFormat {
    private static final String IMAGES = "Binary Images:";
    private static final String EXCEPTION = "Last Exception Backtrace";
    private static final int UUID_DIGITS = 32;
    private static final int LINES_AFTER_IMAGES = 2;

    private record Image(long last, CrashModule module) {}

    private final TreeMap<Long, Image> images = new TreeMap<>();
    private boolean inImages;
    private @Nullable String title;
    private long titleLine;

    AppleFormat() {
        super("apple", 200);
    }

    @Override
    List<String> keywords() {
        return List.of(" + %", " Crashed", EXCEPTION, "Thread 0");
    }

    @Override
    boolean readsEveryLine() {
        return openPassage() != null || EXCEPTION.equals(title);
    }

    @Override
    int patience() {
        return inImages ? LINES_AFTER_IMAGES : super.patience();
    }

    @Override
    boolean read(LogLine line) {
        if (line.ordinal > titleLine + 1) {
            title = null;
        }
        if (inImages && readImage(line)) {
            return false;
        }
        if (readFrame(line) || readAddressList(line)) {
            return true;
        }
        int thread = line.text.indexOf("Thread ");
        if (line.contains(IMAGES)) {
            inImages = openPassage() != null;
            keepOpen(line);
        } else if (line.contains(EXCEPTION)) {
            title = EXCEPTION;
            titleLine = line.ordinal;
        } else if (thread >= 0 && line.isDigit(thread + "Thread ".length()) && line.text.indexOf(':', thread) > 0) {
            title = line.part(thread, line.text.indexOf(':', thread));
            titleLine = line.ordinal;
        }
        return false;
    }

    private boolean readFrame(LogLine line) {
        int plus = line.text.indexOf(" + ");
        int address = line.text.indexOf("0x");
        while (address >= 0 && !(line.isBlank(address - 1) && line.afterAddress(address) >= address + 10)) {
            address = line.text.indexOf("0x", address + 2);
        }
        int end = plus < 0 ? -1 : line.afterDecimal(plus + 3);
        int start = address < 0 || plus < address || end < 0 ? -1 : numberBefore(line, address);
        if (start < 0) {
            return false;
        }
        if (inImages) {
            endPassage();
        }
        boolean first = line.decimal(start) == 0;
        boolean isThread = title != null && title.startsWith("Thread");
        ReportedFrame frame =
                new ReportedFrame(line, start, first && isThread ? AddressKind.EXACT : AddressKind.RETURN);
        frame.at(line.address(address));
        String name = line.part(line.afterDecimal(start), address).strip();
        String symbol =
                line.part(Math.min(plus, line.afterAddress(address)), plus).strip();
        // Until the images tell more, "LOAD_ADDRESS + OFFSET" and "IMAGE + OFFSET" suffice for a binary of that name.
        if (symbol.startsWith("0x") || symbol.equals(name)) {
            frame.in(new CrashModule(name, null), Basis.IMAGE_OFFSET, line.decimal(plus + 3));
        } else {
            frame.symbol = symbol;
        }
        // Xcode adds (FILE:LINE) to a frame that it could symbolize.
        if (line.has(" (", end)) {
            frame.given = SourcePlaces.read(line, frame.symbol, end + 2, line.text.indexOf(')', end));
        }
        if (first) {
            endStack();
        }
        name(add(frame.endingAt(end)));
        return true;
    }

    /** Returns the position of the frame's number, which two or more blanks part from the image's name; or -1. */
    private static int numberBefore(LogLine line, int address) {
        int name = line.wordStart(line.beforeBlanks(address));
        while (name > 0) {
            int end = line.beforeBlanks(name);
            int start = line.wordStart(end);
            int number = line.decimalBefore(end);
            // In a JSON log, the string's quote comes right before the number.
            if (number >= 0 && (number == start || line.at(number - 1) == '"') && name - number >= 4) {
                return number;
            }
            name = start;
        }
        return -1;
    }

    /** Before it is symbolized, an exception's stack is one line: {@code (0x1a2b 0x3c4d ...)}. */
    private boolean readAddressList(LogLine line) {
        int open = line.text.indexOf("(0x");
        if (!EXCEPTION.equals(title) || open < 0 || line.afterAddress(open + 1) < 0) {
            return false;
        }
        endStack();
        for (int at = open + 1; line.afterAddress(at) > 0; at = line.afterBlanks(line.afterAddress(at))) {
            ReportedStack stack = add(new ReportedFrame(line, open, AddressKind.RETURN).at(line.address(at)));
            stack.listedBelow = true;
        }
        title = null;
        endStack();
        return true;
    }

    private void name(ReportedStack stack) {
        if (title != null) {
            stack.title = title;
            stack.crashed = title.endsWith("Crashed");
        }
        title = null;
    }

    private boolean readImage(LogLine line) {
        int first = line.text.indexOf("0x");
        int dash = first < 0 || line.afterAddress(first) < 0 ? -1 : line.afterBlanks(line.afterAddress(first));
        int last = line.at(dash) == '-' ? line.afterBlanks(dash + 1) : -1;
        int open = last < 0 || line.afterAddress(last) < 0 ? -1 : line.text.indexOf('<', last);
        int close = open < 0 ? -1 : line.text.indexOf('>', open);
        if (close < 0) {
            return false;
        }
        BuildId uuid = uuid(line.part(open + 1, close));
        if (uuid != null && images.size() < MOST_MODULES) {
            CrashModule module = new CrashModule(line.rest(close + 1).strip(), uuid);
            images.put(line.address(first), new Image(line.address(last), module));
        }
        keepOpen(line);
        return true;
    }

    /** Returns a UUID that is written with or without dashes, or null if it is malformed or all zeros. */
    static @Nullable BuildId uuid(String text) {
        String digits = text.replace("-", "");
        boolean valid = digits.length() == UUID_DIGITS && Hex.endOfDigits(digits, 0, UUID_DIGITS) == UUID_DIGITS;
        return valid && !digits.equals("0".repeat(UUID_DIGITS)) ? new BuildId(digits) : null;
    }

    @Override
    void complete(Passage ended) {
        for (ReportedStack stack : ended.stacks) {
            for (ReportedFrame frame : stack.frames) {
                long address = frame.address.orElse(0);
                Map.Entry<Long, Image> image = images.floorEntry(address);
                if (image != null && address <= image.getValue().last()) {
                    frame.in(image.getValue().module(), Basis.IMAGE_OFFSET, address - image.getKey());
                }
            }
        }
        images.clear();
        inImages = false;
    }
}

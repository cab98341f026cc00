package dev.objlens.backtrace.log;

import dev.objlens.addr2line.Frame;
import dev.objlens.backtrace.model.CallStack;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.backtrace.report.Escaping;
import dev.objlens.backtrace.report.LogLine;
import dev.objlens.backtrace.report.ReportedFrame;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Prints a log with the names added to its frames. */
public final class LogPrinter {
    /** Lines for inlined calls start under their frame, unless the log's prefix is longer than this. */
    private static final int LONGEST_INDENT = 48;

    private final ByteSink out;
    private final TextStyle style;
    private final FramePrinter names;
    private final StackPrinter stacks;

    public LogPrinter(ByteSink out, TextStyle style) {
        this.out = out;
        this.style = style;
        this.names = new FramePrinter(style);
        this.stacks = new StackPrinter(style);
    }

    void text(byte[] log, int start, int end) {
        if (style.terminal()) {
            TerminalText.appendLines(out, log, start, end);
        } else {
            out.put(log, start, end - start);
        }
    }

    /** Prints the line from {@code start} to {@code end}. The log is known up to {@code known}. */
    void frameLine(FrameLine frames, byte[] log, int start, int end, int known) {
        LogLine line = frames.line();
        Escaping escaping = line.escaping();
        boolean isEscaped = escaping != Escaping.NONE;
        String lineEnd = isEscaped ? "\n" : lineEnd(log, start, end);
        ByteSink added = isEscaped ? new ByteSink() : out;
        ByteSink following = new ByteSink();
        int at = start;
        for (ReportedFrame frame : frames.frames()) {
            List<Frame> functions = Objects.requireNonNull(frame.result).functions();
            boolean hasName = functions.isEmpty() || hasName(frame, functions.getFirst());
            if (!functions.isEmpty() && (!hasName || functions.getFirst().line() != 0)) {
                text(log, at, start + line.bytesUpTo(frame.addAt));
                if (hasName && frame.resumeAt == frame.addAt) {
                    names.place(added, functions.getFirst());
                } else {
                    names.innermost(added, functions.getFirst());
                }
                if (isEscaped) {
                    escaping.append(out, added.array(), added.size());
                    added.truncate(0);
                }
                at = start + line.bytesUpTo(frame.resumeAt);
                names.followingLines(following, functions, Math.min(frame.column, LONGEST_INDENT) + 4, lineEnd);
            }
        }
        text(log, at, end);
        listBelow(frames.below(), following, lineEnd);
        if (isEscaped && following.size() > 0) {
            // An escaped line comes without its line feed, so the last added line takes that one.
            escaping.append(added, new byte[] {'\n'}, 1);
            escaping.append(added, following.array(), following.size() - 1);
            following = added;
        }
        // The output of an earlier run has the listing already.
        int size = following.size();
        int compared = Math.min(size, known - end);
        boolean listed = !frames.below().isEmpty()
                && compared > 0
                && Arrays.equals(following.array(), 0, compared, log, end, end + compared);
        if (size > 0 && !listed) {
            out.ascii(isEscaped || log[end - 1] == '\n' || log[end - 1] == '\r' ? "" : lineEnd)
                    .put(following.array(), 0, size);
        }
    }

    /** Returns the line end for added lines, which is the log's own. */
    private String lineEnd(byte[] log, int start, int end) {
        if (log[end - 1] == '\r' && !style.terminal()) {
            return "\r";
        }
        return end - start >= 2 && log[end - 2] == '\r' && log[end - 1] == '\n' ? "\r\n" : "\n";
    }

    /** Tells whether the report has a function's name in readable form. */
    private static boolean hasName(ReportedFrame frame, Frame function) {
        String symbol = frame.symbol;
        String own = function.function();
        if (symbol == null || own == null || symbol.startsWith("_Z") || symbol.startsWith("_R")) {
            return own == null;
        }
        return symbol.equals(own) || Demangler.shorten(symbol).equals(Demangler.shorten(own));
    }

    private void listBelow(List<CallStack> below, ByteSink following, String lineEnd) {
        boolean hasNames = false;
        for (CallStack stack : below) {
            for (StackFrame frame : stack.frames()) {
                hasNames |= !frame.functions().isEmpty() || frame.symbol() != null;
            }
        }
        for (CallStack stack : hasNames ? below : List.<CallStack>of()) {
            stacks.print(following, stack, lineEnd);
        }
    }
}

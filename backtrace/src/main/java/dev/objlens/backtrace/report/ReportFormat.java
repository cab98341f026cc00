package dev.objlens.backtrace.report;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the lines of one producer, wherever in a line its text starts, and collects them in passages. */
abstract class ReportFormat {
    /** The most modules that a format remembers of one process. */
    static final int MOST_MODULES = 65_536;

    private final String name;
    private final int patience;
    private final List<Passage> completed = new ArrayList<>();
    private @Nullable Passage passage;
    private @Nullable ReportedStack stack;
    private long lastLine;

    /** Takes the format's name, and how many other lines may come between two lines of one passage. */
    ReportFormat(String name, int patience) {
        this.name = name;
        this.patience = patience;
    }

    /** Returns texts of three or more ASCII characters, in which % is any hex digit. Only lines that have one are read, unless {@link #readsEveryLine}. */
    abstract List<String> keywords();

    /** Reads a line, and returns whether it was a frame, in which case no other format sees it. */
    abstract boolean read(LogLine line);

    /** Tells whether the format wants to read every line for now. */
    boolean readsEveryLine() {
        return false;
    }

    /** Gives the frames of a passage what was learned after them. */
    void complete(Passage ended) {}

    /** Returns how many lines may follow the last line that belonged to the passage. */
    int patience() {
        return patience;
    }

    final @Nullable Passage openPassage() {
        return passage;
    }

    final @Nullable ReportedStack openStack() {
        return stack;
    }

    /** Adds a frame to the open stack, or to a new one, and returns that. */
    final ReportedStack add(ReportedFrame frame) {
        if (passage == null) {
            passage = new Passage(name, frame.line.offset());
        }
        if (stack == null) {
            stack = new ReportedStack();
            passage.stacks.add(stack);
        }
        stack.frames.add(frame);
        keepOpen(frame.line);
        return stack;
    }

    /** Notes that a line belongs to the open passage. */
    final void keepOpen(LogLine line) {
        lastLine = line.ordinal;
    }

    final void endStack() {
        stack = null;
    }

    final void endPassage() {
        if (passage != null) {
            complete(passage);
            completed.add(passage);
        }
        passage = null;
        stack = null;
    }

    /** Ends the passage if it cannot go on at a line. */
    final void expire(long ordinal) {
        if (passage != null && ordinal - lastLine - 1 > patience()) {
            endPassage();
        }
    }

    final void moveCompletedTo(List<Passage> passages) {
        passages.addAll(completed);
        completed.clear();
    }
}

package dev.objlens.backtrace.log;

import dev.objlens.backtrace.model.CallStack;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.backtrace.report.LogLine;
import dev.objlens.backtrace.report.Passage;
import dev.objlens.backtrace.report.ReportScanner;
import dev.objlens.backtrace.report.ReportedFrame;
import dev.objlens.backtrace.report.ReportedStack;
import dev.objlens.backtrace.resolve.PassageResolver;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads one log in blocks. Text is passed on at once, up to the first passage that is still open. A passage also ends
 * when the log pauses, so that {@code tail -f} shows the last stack.
 */
public final class LogReader {
    private static final int BLOCK = 256 << 10;

    /** Frames are looked up faster together, so this much of a log is gathered if it can be read without waiting. */
    private static final int BATCH = 4 << 20;

    /** Room for the line feed that the last line may lack, and for the byte after it that the scanner reads. */
    private static final int SPARE = 2;

    private static final int MOST_HELD = 32 << 20;
    private static final long STACK_PAUSE_MILLIS = 250;
    private static final long REPORT_PAUSE_MILLIS = 3000;

    private final ReportScanner scanner;
    private final PassageResolver.Session resolver;
    private final CrashListener listener;
    private final @Nullable LogPrinter printer;

    /** Passages that have ended and are not yet resolved. */
    private final List<Passage> ended = new ArrayList<>();

    /** Passages that are resolved, but wait for an earlier one. */
    private final List<Passage> resolved = new ArrayList<>();

    /** The lines that gain text and are not yet printed, by their offsets. */
    private final TreeMap<Long, FrameLine> frameLines = new TreeMap<>();

    private byte[] buffer = new byte[BLOCK];

    /** Where the buffer starts in the log. */
    private long origin;

    /** The buffer is passed on up to {@code passed}, scanned up to {@code scanned} and filled up to {@code filled}. */
    private int passed;

    private int scanned;
    private int filled;

    /** Takes a printer, unless only the stacks are wanted. */
    public LogReader(
            ReportScanner scanner,
            PassageResolver.Session resolver,
            CrashListener listener,
            @Nullable LogPrinter printer) {
        this.scanner = scanner;
        this.resolver = resolver;
        this.listener = listener;
        this.printer = printer;
    }

    /** Reads a log to its end. What was read before a failure is still delivered. */
    public void read(InputStream log) throws IOException {
        PatientInput in = new PatientInput(log);
        try {
            for (int count = 0; count != -1; ) {
                makeRoom();
                count = in.read(buffer, filled, Math.min(BLOCK, buffer.length - SPARE - filled), pauseLimit());
                if (count == PatientInput.PAUSED) {
                    scanner.endPassages();
                } else if (count > 0) {
                    scanNew(count);
                }
                ended.addAll(scanner.takePassages());
                boolean gathers = (!ended.isEmpty() || filled - passed < BLOCK / 2) && filled - passed < BATCH;
                if (count != -1 && !(gathers && in.isReady())) {
                    release();
                }
            }
        } catch (IOException e) {
            finish();
            throw e;
        }
        finish();
    }

    private long pauseLimit() {
        if (scanner.heldFrom() == Long.MAX_VALUE) {
            return PatientInput.FOR_EVER;
        }
        return scanner.awaitsModules() ? REPORT_PAUSE_MILLIS : STACK_PAUSE_MILLIS;
    }

    private void scanNew(int count) {
        int end = filled + count;
        while (end > filled && !endsLine(end, filled + count)) {
            end--;
        }
        if (end > filled) {
            scanner.scan(buffer, scanned, end, origin);
            scanned = end;
        }
        filled += count;
    }

    /** Whether a CR ends a line is known only from the next byte. */
    private boolean endsLine(int end, int known) {
        return buffer[end - 1] == '\n'
                || (buffer[end - 1] == '\r' && end < known && buffer[end] != '\r' && buffer[end] != '\n');
    }

    private void finish() {
        if (scanned < filled) {
            buffer[filled] = '\n';
            scanner.scan(buffer, scanned, filled + 1, origin);
            scanned = filled;
        }
        scanner.endLog();
        release();
    }

    private void makeRoom() {
        if (buffer.length - SPARE - filled > PatientInput.WAITING_READ && passed < filled) {
            return;
        }
        if (filled - passed >= MOST_HELD - 2 * PatientInput.WAITING_READ) {
            scanner.endPassages();
            // A line of this length is passed on in pieces.
            scanned = filled - scanned >= MOST_HELD / 2 ? filled : scanned;
            release();
        }
        System.arraycopy(buffer, passed, buffer, 0, filled - passed);
        origin += passed;
        scanned -= passed;
        filled -= passed;
        passed = 0;
        if (filled >= buffer.length / 2 && buffer.length < MOST_HELD) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        }
    }

    /** Resolves the passages that have ended, and passes on all that precedes the first open one. */
    private void release() {
        ended.addAll(scanner.takePassages());
        if (!ended.isEmpty()) {
            ended.sort(null);
            resolver.resolve(ended);
            if (printer != null) {
                ended.forEach(this::noteLines);
            }
            resolved.addAll(ended);
            resolved.sort(null);
            ended.clear();
        }
        long limit = Math.min(scanner.heldFrom(), origin + scanned);
        if (printer != null) {
            print(printer, limit);
        }
        passed = (int) (limit - origin);
        int delivered = 0;
        while (delivered < resolved.size() && resolved.get(delivered).offset < limit) {
            deliver(resolved.get(delivered++));
        }
        resolved.subList(0, delivered).clear();
        listener.caughtUp();
    }

    private void noteLines(Passage passage) {
        for (ReportedStack stack : passage.stacks) {
            if (stack.listedBelow) {
                lineOf(stack.frames.getFirst()).below().add(toCallStack(passage, stack));
                continue;
            }
            for (ReportedFrame frame : stack.frames) {
                if (frame.addAt >= 0 && frame.given == null) {
                    lineOf(frame).frames().add(frame);
                }
            }
        }
    }

    private FrameLine lineOf(ReportedFrame frame) {
        LogLine line = frame.line;
        return frameLines.computeIfAbsent(
                line.offset(), _ -> new FrameLine(line, new ArrayList<>(1), new ArrayList<>()));
    }

    private void print(LogPrinter out, long limit) {
        int at = passed;
        while (!frameLines.isEmpty() && frameLines.firstKey() < limit) {
            FrameLine next = frameLines.pollFirstEntry().getValue();
            int start = (int) (next.line().offset() - origin);
            out.text(buffer, at, start);
            at = Math.min(start + next.line().length(), filled);
            out.frameLine(next, buffer, start, at, filled);
        }
        out.text(buffer, at, (int) (limit - origin));
    }

    private void deliver(Passage passage) {
        for (ReportedStack stack : passage.stacks) {
            if (!stack.repeats) {
                listener.stack(toCallStack(passage, stack));
            }
        }
    }

    private static CallStack toCallStack(Passage passage, ReportedStack stack) {
        List<StackFrame> frames = new ArrayList<>(stack.frames.size());
        for (ReportedFrame frame : stack.frames) {
            frames.add(Objects.requireNonNull(frame.result));
        }
        long line = stack.frames.getFirst().line.number();
        return new CallStack(passage.format, line, stack.title, List.of(), stack.crashed, List.copyOf(frames), null);
    }
}

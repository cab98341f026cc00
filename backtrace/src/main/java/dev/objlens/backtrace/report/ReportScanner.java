package dev.objlens.backtrace.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gives the lines of one log to the formats that may know them, and collects their passages. */
public final class ReportScanner {
    /** A longer line is no frame. */
    private static final int LONGEST_FRAME = 64 << 10;

    /** The bit of the first format. */
    private static final int IPS_BIT = 1;

    private final IpsFormat ips;
    private final List<ReportFormat> formats;
    private final Keywords keywords;
    private long lineNumber;
    /** The line feeds so far that were escaped within a line. */
    private long escapedLineFeeds;

    /** A bit for each format that reads every line at present. */
    private int eager;

    /**
     * Makes a scanner for one log.
     *
     * @param binaries those that the user has named, without which a lone address means nothing
     * @param problems hears of a report that is damaged
     */
    public ReportScanner(List<Path> binaries, Consumer<String> problems) {
        ips = new IpsFormat(problems);
        // Where two formats could take a line, the stricter one comes first.
        formats = List.of(
                ips,
                new MarkupFormat(),
                new KernelFormat(),
                new AndroidFormat(),
                new SystemdFormat(),
                new HotSpotFormat(),
                new SanitizerFormat(),
                new GlibcFormat(binaries),
                new AppleFormat(),
                new EspFormat(),
                new WindowsFormat(),
                new BareFormat(!binaries.isEmpty()));
        keywords = new Keywords(formats);
    }

    /** Reads whole lines, after which the array has another byte. {@code origin} is where the array starts in the log. */
    public void scan(byte[] bytes, int start, int end, long origin) {
        for (int at = start; at < end; ) {
            long scanned = keywords.scanLine(bytes, at);
            int next = (int) scanned;
            int interested = eager | (int) (scanned >>> Integer.SIZE);
            // Some serial consoles end a line with LF and then CR, which is no further line.
            lineNumber += next - at == 1 && bytes[at] == '\r' ? 0 : 1;
            if (interested != 0) {
                // The strings of an .ips report have escapes of their own.
                Escaping escaping = (interested & IPS_BIT) != 0 ? Escaping.NONE : Escaping.of(bytes, at, next);
                int rest = escaping == Escaping.NONE ? at : readEscaped(bytes, at, next, origin, interested, escaping);
                read(bytes, rest, next, origin, interested, Escaping.NONE);
            }
            at = next;
        }
        for (ReportFormat format : formats) {
            format.expire(lineNumber + escapedLineFeeds + 1);
        }
    }

    /** Reads the lines that are escaped within a line, and returns where the last of them ends. */
    private int readEscaped(byte[] bytes, int start, int end, long origin, int interested, Escaping escaping) {
        int partStart = start;
        boolean followsLineFeed = false;
        for (int at = start; at < end; ) {
            int escaped = escaping.characterAt(bytes, at, end);
            int next = at + (escaped < 0 ? 1 : escaping.lengthAt(bytes, at));
            boolean endsText =
                    bytes[at] == '\n' || bytes[at] == '\r' || (escaping == Escaping.QUOTED && bytes[at] == '"');
            if (escaped == '\n' || (followsLineFeed && endsText)) {
                read(bytes, partStart, at, origin, interested, escaping);
                followsLineFeed = escaped == '\n';
                if (followsLineFeed) {
                    escapedLineFeeds++;
                } else if (at == partStart) {
                    // Docker ends each string with a line feed, which must not count as a blank line.
                    escapedLineFeeds--;
                }
                partStart = followsLineFeed ? next : at;
            }
            at = next;
        }
        return partStart;
    }

    private void read(byte[] bytes, int start, int end, long origin, int interested, Escaping escaping) {
        if (start == end || (end - start > LONGEST_FRAME && !ips.readsEveryLine())) {
            return;
        }
        LogLine line =
                new LogLine(bytes, start, end, origin + start, lineNumber, lineNumber + escapedLineFeeds, escaping);
        boolean taken = false;
        for (int rest = interested | eager; rest != 0 && !taken; rest &= rest - 1) {
            int index = Integer.numberOfTrailingZeros(rest);
            ReportFormat format = formats.get(index);
            format.expire(line.ordinal);
            taken = format.read(line);
            eager = format.readsEveryLine() ? eager | 1 << index : eager & ~(1 << index);
        }
    }

    /** Ends all passages as they are. */
    public void endPassages() {
        for (ReportFormat format : formats) {
            format.endPassage();
        }
    }

    /** Ends all passages, and reports one that the end of the log has cut short. */
    public void endLog() {
        ips.endOfLog();
        endPassages();
    }

    /** Returns where the first open passage starts in the log, or {@code Long.MAX_VALUE} if none is open. */
    public long heldFrom() {
        long first = Long.MAX_VALUE;
        for (ReportFormat format : formats) {
            Passage open = format.openPassage();
            first = open == null ? first : Math.min(first, open.offset);
        }
        return first;
    }

    /** Tells whether a report is open whose modules are still to come. */
    public boolean awaitsModules() {
        for (ReportFormat format : formats) {
            if (format.openPassage() != null && (format instanceof HotSpotFormat || format instanceof AppleFormat)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the passages that have ended since the last call. */
    public List<Passage> takePassages() {
        List<Passage> passages = new ArrayList<>();
        for (ReportFormat format : formats) {
            format.moveCompletedTo(passages);
        }
        return passages;
    }
}

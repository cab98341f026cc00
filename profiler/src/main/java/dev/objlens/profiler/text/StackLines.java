package dev.objlens.profiler.text;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Parses stacks from lines: a row of addresses, leaf first; a folded stack, root first; or bpftrace's block from {@code
 * @[} to {@code ]: COUNT}.
 */
final class StackLines {
    /** A line that is none of these. */
    static final class BadLine extends Exception {
        BadLine(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Among names, a word without "0x" needs this many hex digits to be an address: {@code add} and {@code dd} are not. */
    private static final int BARE_DIGITS = 6;

    private final LongArrayList addresses = new LongArrayList();
    private final List<@Nullable String> names = new ArrayList<>();

    /** What bpftrace prints of a key before its stack, such as a thread's name. */
    private final List<String> leadingKeys = new ArrayList<>();

    private long count;
    private boolean inBlock;
    private boolean started;
    private boolean folded;
    private boolean doubtful;

    /** Returns true if the line completes a stack. */
    boolean add(String text) throws BadLine {
        String line = text.strip();
        if (line.isEmpty() || line.startsWith("#")) {
            return false;
        }
        boolean mayBeTitle = !started;
        started = true;
        if (!inBlock) {
            addresses.elementsCount = 0;
            names.clear();
            folded = false;
            doubtful = false;
            count = 1;
        }
        if (!inBlock && line.startsWith("@") && line.contains("[") && line.endsWith(",")) {
            leadingKeys.addAll(List.of(line.substring(line.indexOf('[') + 1).split(",", -1)));
            inBlock = true;
            return false;
        }
        if (inBlock || (line.startsWith("@") && line.contains("["))) {
            return addToBlock(inBlock ? line : line.substring(line.indexOf('[') + 1));
        }
        int space = Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t'));
        String before = line.substring(0, Math.max(space, 0)).strip();
        boolean endsInNumber = space > 0 && isDecimal(line.substring(space + 1));
        if (line.contains(";")) {
            addFolded(endsInNumber ? before : line, endsInNumber ? line.substring(space + 1) : "1");
            if (endsInNumber || names.contains(null)) {
                return true;
            }
            return skip(mayBeTitle, "a folded stack has neither an address nor a count");
        }
        // Where addresses have "0x", a number without it is a count.
        boolean hasCount = endsInNumber && hasPrefix(line);
        String stranger = addRow(hasCount ? before : line);
        if (stranger == null) {
            count = hasCount ? count(line.substring(space + 1)) : 1;
            return true;
        }
        if (endsInNumber && addresses.isEmpty() && !hasPrefix(line)) {
            addFolded(before, line.substring(space + 1));
            doubtful = mayBeTitle;
            return true;
        }
        String shown = stranger.length() > 40 ? stranger.substring(0, 40) + "..." : stranger;
        return skip(mayBeTitle && !hasPrefix(line), "'" + shown + "' is no address");
    }

    boolean isInBlock() {
        return inBlock;
    }

    boolean isFolded() {
        return folded;
    }

    /** Tells whether this is a first line such as "Process 4242", which is a stack only if folded ones follow. */
    boolean mayBeTitle() {
        return doubtful;
    }

    int depth() {
        return names.size();
    }

    /** Returns the name of a frame that is given by name, counting from the leaf. */
    @Nullable
    String name(int index) {
        return names.get(index);
    }

    long address(int index) {
        return addresses.get(index);
    }

    long count() {
        return count;
    }

    /** Returns the first word that is no address, if any. */
    private @Nullable String addRow(String row) {
        for (StringTokenizer words = new StringTokenizer(row, " \t,"); words.hasMoreTokens(); ) {
            String word = words.nextToken();
            if (!isAddress(word, 1)) {
                return word;
            }
            addFrame(word, 1);
        }
        return null;
    }

    private static boolean skip(boolean isTitle, String cause) throws BadLine {
        if (!isTitle) {
            throw new BadLine(cause);
        }
        return false;
    }

    private void addFolded(String stack, String countText) throws BadLine {
        count = count(countText);
        folded = true;
        String[] frames = stack.split(";", -1);
        for (int i = frames.length - 1; i >= 0; i--) {
            addFrame(frames[i].strip(), BARE_DIGITS);
        }
    }

    private boolean addToBlock(String line) throws BadLine {
        int end = line.lastIndexOf("]:");
        inBlock = end < 0;
        for (String frame : line.substring(0, inBlock ? line.length() : end).split(",", -1)) {
            addFrame(frame.strip(), BARE_DIGITS);
        }
        if (!inBlock) {
            while (!leadingKeys.isEmpty()) {
                addFrame(leadingKeys.removeLast().strip(), Integer.MAX_VALUE);
            }
            count = count(line.substring(end + 2).strip());
        }
        return !inBlock;
    }

    private void addFrame(String word, int leastDigits) {
        if (isAddress(word, leastDigits)) {
            addresses.add(HexFormat.fromHexDigitsToLong(word, hasPrefix(word) ? 2 : 0, word.length()));
            names.add(null);
        } else if (!word.isEmpty()) {
            addresses.add(0);
            names.add(word);
        }
    }

    private static long count(String text) throws BadLine {
        if (!isDecimal(text) || text.length() > 18) {
            throw new BadLine("the count is no number below 10^18");
        }
        return Long.parseLong(text);
    }

    private static boolean isAddress(String word, int leastDigits) {
        int start = hasPrefix(word) ? 2 : 0;
        int digits = word.length() - start;
        for (int i = start; i < word.length(); i++) {
            if (!HexFormat.isHexDigit(word.charAt(i))) {
                return false;
            }
        }
        return digits >= (start == 0 ? leastDigits : 1) && digits <= 16;
    }

    private static boolean isDecimal(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) < '0' || word.charAt(i) > '9') {
                return false;
            }
        }
        return !word.isEmpty();
    }

    private static boolean hasPrefix(String word) {
        return word.startsWith("0x") || word.startsWith("0X");
    }
}

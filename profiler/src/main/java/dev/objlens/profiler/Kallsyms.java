package dev.objlens.profiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import dev.objlens.profiler.Location.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list in the format of {@code /proc/kallsyms} or {@code System.map}. A symbol has no size: it ends at the next. */
final class Kallsyms {
    private static final Set<String> ENDS_OF_CODE = Set.of("_etext", "_einittext");
    private static final int PAGE = 4096;

    /** A list has two million digits, which a young JVM looks up faster than it converts them. */
    private static final int[] DIGITS = new int[256];

    static {
        Arrays.setAll(DIGITS, letter -> Character.digit(letter, 16));
    }

    /** What follows an address: a type, a name and perhaps a module in brackets. */
    private record Entry(boolean isCode, String name, String module) {}

    private final Path file;
    private final byte[] text;
    private final long[] addresses;

    /** For each address, where its line goes on. */
    private final int[] rests;

    private Kallsyms(Path file, byte[] text, long[] addresses, int[] rests) {
        this.file = file;
        this.text = text;
        this.addresses = addresses;
        this.rests = rests;
    }

    static Kallsyms read(Path file) {
        byte[] text;
        try {
            text = ProcFiles.readText(file);
        } catch (IOException e) {
            throw new InputException(file, e);
        }
        long[] addresses = new long[text.length / 32 + 1];
        int[] rests = new int[addresses.length];
        int count = 0;
        for (int at = 0; at < text.length; at = lineEnd(text, at) + 1) {
            if (count == addresses.length) {
                addresses = Arrays.copyOf(addresses, 2 * count);
                rests = Arrays.copyOf(rests, 2 * count);
            }
            at = readAddress(text, at, addresses, count);
            if (addresses[count] != 0 && at + 3 < text.length && text[at] == ' ' && text[at + 2] == ' ') {
                rests[count++] = at + 1;
            }
        }
        if (count == 0) {
            throw new InputException(file, "lists no addresses; kernel.kptr_restrict hides them from most users");
        }
        int[] order = UnsignedKeys.order(addresses, count);
        long[] sorted = new long[count];
        int[] sortedRests = new int[count];
        for (int i = 0; i < count; i++) {
            sorted[i] = addresses[order[i]];
            sortedRests[i] = rests[order[i]];
        }
        return new Kallsyms(file, text, sorted, sortedRests);
    }

    /** Returns 0 if there is no such symbol. */
    long addressOf(String symbol) {
        byte[] name = symbol.getBytes(UTF_8);
        for (int i = 0; i < rests.length; i++) {
            int end = rests[i] + 2 + name.length;
            if ((end == text.length || (end < text.length && text[end] <= ' '))
                    && Arrays.equals(text, rests[i] + 2, end, name, 0, name.length)) {
                return addresses[i];
            }
        }
        return 0;
    }

    /** Answers for the boot that the list is from: for its kernel and all its modules. */
    Source asItStands() {
        return new View(0, null);
    }

    /** Answers for the kernel alone, in a boot that had a symbol at an address. */
    Source kernelAt(String symbol, long address) {
        long listed = addressOf(symbol);
        if (listed == 0) {
            throw new InputException(file, "has no symbol " + symbol + " to give the KASLR offset");
        }
        return new View(address - listed, "");
    }

    /** Answers for a module, if it was loaded where the list has it. */
    Source module(String name) {
        return new View(0, name);
    }

    private static int readAddress(byte[] text, int start, long[] into, int index) {
        long address = 0;
        int at = start;
        for (int digit; at < text.length && (digit = DIGITS[text[at] & 0xff]) >= 0; at++) {
            address = address << 4 | digit;
        }
        into[index] = address;
        return at;
    }

    private static int lineEnd(byte[] text, int from) {
        int at = from;
        while (at < text.length && text[at] != '\n') {
            at++;
        }
        return at;
    }

    private Entry entry(int index) {
        int start = rests[index];
        String line = new String(text, start, lineEnd(text, start) - start, UTF_8).strip();
        int bracket = line.endsWith("]") ? line.lastIndexOf('[') : -1;
        if (line.length() < 3 || (bracket >= 0 && bracket < 3)) {
            return new Entry(false, "", "");
        }
        String name = line.substring(2, bracket < 0 ? line.length() : bracket).strip();
        boolean isCode = "tTwW".indexOf(line.charAt(0)) >= 0 && !ENDS_OF_CODE.contains(name);
        return new Entry(isCode, name, bracket < 0 ? "" : line.substring(bracket + 1, line.length() - 1));
    }

    private final class View implements Source {
        private final long slide;

        /** Whose symbols count: a module's, with "" the kernel's, and with null everyone's. */
        private final @Nullable String owner;

        View(long slide, @Nullable String owner) {
            this.slide = slide;
            this.owner = owner;
        }

        @Override
        public List<Location> resolve(Mapping mapping, long[] wanted) {
            if (owner != null && !owner.isEmpty() && !startsAt(owner, mapping.start())) {
                return new Missing(Reason.NOT_FOUND, "").resolve(mapping, wanted);
            }
            return Source.each(wanted, address -> locate(mapping, address));
        }

        @Override
        public Coverage coverage() {
            return Coverage.SYMBOLS;
        }

        private boolean startsAt(String module, long start) {
            int first = UnsignedKeys.floor(addresses, addresses.length, start - 1) + 1;
            return first < addresses.length
                    && UnsignedKeys.below(addresses[first] - start, PAGE)
                    && entry(first).module().equals(module)
                    && (first == 0
                            || !entry(first - 1).isCode()
                            || !entry(first - 1).module().equals(module));
        }

        private Location locate(Mapping mapping, long address) {
            int last = UnsignedKeys.floor(addresses, addresses.length, address - slide);
            // Of the names of one address the last counts, as in perf.
            for (int i = last; i >= 0 && addresses[i] == addresses[last]; i--) {
                Entry entry = entry(i);
                if (ENDS_OF_CODE.contains(entry.name())) {
                    break;
                }
                long offset = address - slide - addresses[i];
                if (entry.isCode() && (owner == null || owner.equals(entry.module())) && reaches(last, entry, offset)) {
                    return Location.named(address, mapping, entry.name(), offset);
                }
            }
            return Location.missing(address, mapping, Reason.NOT_COVERED);
        }

        /** The last symbol of the kernel or a module has no end, unless the module's mapping gives one. */
        private boolean reaches(int index, Entry entry, long offset) {
            return !(owner == null || owner.isEmpty())
                    || UnsignedKeys.below(offset, PAGE)
                    || (index + 1 < addresses.length
                            && entry(index + 1).module().equals(entry.module()));
        }
    }
}

package dev.objlens.readobj.dump;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Prints the contents of the sections that {@code -x} and {@code -p} name. */
final class SectionDump {
    /** A section of any format, by the number that users know it by. */
    record Source(int number, String name, long address, Supplier<Bytes> contents) {}

    private static final int CHUNK = 8 << 10;
    private static final int STRING_LIMIT = 16 << 20;

    private SectionDump() {}

    static void print(Dump dump, Part part, String file, List<Source> sections) {
        boolean asHex = part == Part.HEX_DUMP;
        List<String> wanted = asHex ? dump.request.hexDumps() : dump.request.stringDumps();
        Set<String> missing = new LinkedHashSet<>(wanted);
        long[] numbers = new long[wanted.size()];
        Arrays.setAll(numbers, i -> number(wanted.get(i)));
        dump.out.openList(asHex ? "HexDumps" : "StringDumps", "", "");
        for (Source section : sections) {
            boolean chosen = false;
            for (int i = 0; i < numbers.length; i++) {
                if (numbers[i] < 0 ? wanted.get(i).equals(section.name()) : numbers[i] == section.number()) {
                    chosen = true;
                    missing.remove(wanted.get(i));
                }
            }
            if (chosen) {
                dump.attempt(() -> printSection(dump, section, asHex));
            }
        }
        dump.out.close();
        for (String name : missing) {
            dump.faults.warn(file + ": there is no section '" + name + "'");
        }
    }

    /** Returns -1 for a name. */
    private static long number(String word) {
        try {
            return word.isEmpty() || !Character.isDigit(word.charAt(0)) ? -1 : Long.decode(word);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private static void printSection(Dump dump, Source section, boolean asHex) {
        Printer out = dump.out;
        if (!out.isJson()) {
            out.item("\n" + (asHex ? "Hex" : "String") + " dump of section '" + section.name() + "':");
            if (asHex) {
                HexLines.printDump(out, section.contents().get(), section.address());
            } else {
                printStrings(out, dump.counted(section.contents().get()));
            }
            return;
        }
        out.open("");
        out.number("SectionIndex", section.number());
        out.string("SectionName", section.name());
        out.hex("Address", section.address());
        if (asHex) {
            out.block("Data", section.contents().get());
        } else {
            out.openList("Strings");
            printStrings(out, dump.counted(section.contents().get()));
            out.close();
        }
        out.close();
    }

    private static void printStrings(Printer out, Bytes data) {
        ByteSink string = new ByteSink();
        ByteSink line = new ByteSink();
        byte[] chunk = new byte[CHUNK];
        for (long at = 0; at < data.size(); at += CHUNK) {
            int length = (int) Math.min(CHUNK, data.size() - at);
            data.copyTo(at, chunk, 0, length);
            int start = 0;
            for (int end; (end = nextNul(chunk, start, length)) < length; start = end + 1) {
                printString(out, at + end, string.put(chunk, start, end - start), line);
            }
            if (string.put(chunk, start, length - start).size() > STRING_LIMIT) {
                throw data.error(at + length - string.size(), "a string is longer than the limit of 16 MiB");
            }
            Pages.releaseBehind(data, at, at + length);
        }
        // The last string need not end with a NUL.
        printString(out, data.size(), string, line);
    }

    private static int nextNul(byte[] chunk, int start, int length) {
        int at = start;
        while (at < length && chunk[at] != 0) {
            at++;
        }
        return at;
    }

    /** Prints and empties a string that ends at an offset. */
    private static void printString(Printer out, long end, ByteSink string, ByteSink line) {
        if (string.size() == 0) {
            return;
        }
        long offset = end - string.size();
        if (out.isJson()) {
            out.open("");
            out.hex("Offset", offset);
            out.string("String", string);
            out.close();
        } else {
            formatString(offset, string, line);
            out.item(line);
        }
        string.truncate(0);
    }

    private static void formatString(long offset, ByteSink string, ByteSink line) {
        line.truncate(0);
        line.put('[');
        for (long bound = 1 << 20; bound > 1 && offset < bound; bound >>= 4) {
            line.put(' ');
        }
        line.hex(offset, 1).put(']').put(' ').put(string.array(), 0, string.size());
        byte[] characters = line.array();
        for (int i = line.size() - string.size(); i < line.size(); i++) {
            characters[i] = HexLines.printable(characters[i]);
        }
    }
}

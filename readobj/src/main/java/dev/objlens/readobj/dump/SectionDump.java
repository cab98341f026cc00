package dev.objlens.readobj.dump;

import dev.objlens.common.bytes.ByteReader;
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
                dump.attempt(() -> printSection(dump.out, section, asHex));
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

    private static void printSection(Printer out, Source section, boolean asHex) {
        if (!out.isJson()) {
            out.item("\n" + (asHex ? "Hex" : "String") + " dump of section '" + section.name() + "':");
            if (asHex) {
                HexLines.printDump(out, section.contents().get(), section.address());
            } else {
                printStrings(out, section.contents().get());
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
            printStrings(out, section.contents().get());
            out.close();
        }
        out.close();
    }

    private static void printStrings(Printer out, Bytes data) {
        ByteSink string = new ByteSink();
        ByteSink line = new ByteSink();
        long terminatedSize = terminatedSize(data);
        for (ByteReader in = data.reader(0); in.hasRemaining(); ) {
            long offset = in.position();
            string.truncate(0);
            if (offset < terminatedSize) {
                in.stringTo(string);
            } else {
                string.put(in.array(in.remaining()));
            }
            Pages.releaseBehind(data, offset, in.position());
            if (string.size() == 0) {
                continue;
            }
            if (out.isJson()) {
                out.open("");
                out.hex("Offset", offset);
                out.string("String", string);
                out.close();
            } else {
                formatString(offset, string, line);
                out.item(line);
            }
        }
    }

    /** Returns where the last NUL ends, since the last string need not have one. */
    private static long terminatedSize(Bytes data) {
        ByteReader in = data.reader(0);
        for (long end = data.size(); end > 0; end--) {
            in.seek(end - 1);
            if (in.u8() == 0) {
                return end;
            }
        }
        return 0;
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

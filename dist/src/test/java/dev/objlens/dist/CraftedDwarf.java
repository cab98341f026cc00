package dev.objlens.dist;

import dev.objlens.testdata.ElfBuilder;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A program with a MiB of code from address 0, and DWARF 4 that is assembled entry by entry. */
final class CraftedDwarf {
    /** The index of the code section. */
    static final int TEXT = 1;

    // The abbreviations, with the values that each takes.
    /** Start, size and line program. */
    static final int UNIT = 1;
    /** Name, start and size. */
    static final int FUNCTION = 2;
    /** Name and range list. */
    static final int SPLIT_FUNCTION = 3;
    /** Name, start, size and the line of the call. */
    static final int CALL = 4;
    /** Range list. */
    static final int SPLIT_CALL = 5;
    /** Name. */
    static final int NAMESPACE = 6;
    /** None. */
    static final int BLOCK = 7;

    private static final int DATA4 = 0x06;
    private static final long[] NAME = {0x03, 0x0e};
    private static final long[] START_AND_SIZE = {0x11, 0x01, 0x12, DATA4};
    private static final long[] RANGES = {0x55, 0x17};

    final ElfBuilder elf = new ElfBuilder(4, ByteOrder.LITTLE_ENDIAN, 3).header(2, 0, 0);
    final ElfBuilder.Fields abbreviations = elf.fields();
    final ElfBuilder.Fields lines = elf.fields();
    final ElfBuilder.Fields ranges = elf.fields();
    /** Starts with "f". */
    final ElfBuilder.Fields strings = elf.fields().string("f");

    private final ElfBuilder.Fields info = elf.fields();

    /** The entries of one unit. All but a {@link #SPLIT_CALL} have children. */
    static final class Entries {
        private final ElfBuilder.Fields out;
        private int size;

        private Entries(ElfBuilder.Fields out) {
            this.out = out;
        }

        Entries add(int abbreviation, long... values) {
            out.put(1, abbreviation).put(4, values);
            size += 1 + 4 * values.length;
            return this;
        }

        Entries close() {
            return add(0);
        }
    }

    CraftedDwarf() {
        elf.section(".text", 1, 6, 0, 0, elf.fields().put(8, new long[1 << 17]));
    }

    /** Adds the table that defines the abbreviations above. */
    CraftedDwarf withAbbreviations() {
        abbreviate(UNIT, 0x11, START_AND_SIZE, new long[] {0x10, 0x17});
        abbreviate(FUNCTION, 0x2e, NAME, START_AND_SIZE);
        abbreviate(SPLIT_FUNCTION, 0x2e, NAME, RANGES);
        abbreviate(CALL, 0x1d, NAME, START_AND_SIZE, new long[] {0x59, DATA4});
        abbreviate(SPLIT_CALL, 0x1d, RANGES);
        abbreviate(NAMESPACE, 0x39, NAME);
        abbreviate(BLOCK, 0x0b);
        abbreviations.put(1, 0);
        return this;
    }

    /** Adds a line program for the file "a.c", in which the opcode 32 adds a row one byte further on the same line. */
    CraftedDwarf withLines(long start, int rows) {
        int headerLength = 6 + 12 + 1 + 8;
        lines.put(4, 2 + 4 + headerLength + 7 + 1 + rows + 3).put(2, 4).put(4, headerLength);
        lines.put(1, 1, 1, 1, -5, 14, 13).put(1, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1);
        lines.put(1, 0).string("a.c").put(1, 0, 0, 0, 0);
        lines.put(1, 0, 5, 2).put(4, start).put(1, 1);
        for (int row = 0; row < rows; row++) {
            lines.put(1, 32);
        }
        lines.put(1, 0, 1, 1);
        return this;
    }

    /** Adds a unit that has the first line program. */
    CraftedDwarf unit(int abbreviationsOffset, long start, long size, Consumer<Entries> children) {
        Entries measured = new Entries(elf.fields());
        children.accept(measured.add(UNIT, start, size, 0));
        info.put(4, 7 + measured.size).put(2, 4).put(4, abbreviationsOffset).put(1, 4);
        children.accept(new Entries(info).add(UNIT, start, size, 0));
        return this;
    }

    Path write(Path path) throws IOException {

        elf.section(".debug_info", 1, 0, 0, 0, info);
        elf.section(".debug_abbrev", 1, 0, 0, 0, abbreviations);
        elf.section(".debug_line", 1, 0, 0, 0, lines);
        elf.section(".debug_ranges", 1, 0, 0, 0, ranges);
        elf.section(".debug_str", 1, 0, 0, 0, strings);
        return elf.write(path);
    }

    private void abbreviate(int number, int tag, long[]... attributes) {
        abbreviations.put(1, number, tag, number == SPLIT_CALL ? 0 : 1);
        for (long[] pairs : attributes) {
            abbreviations.put(1, pairs);
        }
        abbreviations.put(1, 0, 0);
    }
}

package dev.objlens.common.elf;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.Section;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;

/** Applies the relocations of a data or debug section of a relocatable file to a copy of it. */
final class SectionRelocator {
    private final ElfFile file;
    private final Bytes original;
    private final byte[] data;
    private final boolean bigEndian;

    private SectionRelocator(ElfFile file, Bytes original) {
        this.file = file;
        this.original = original;
        this.data = original.toArray(0, original.size());
        this.bigEndian = original.order() == ByteOrder.BIG_ENDIAN;
    }

    static Bytes relocate(ElfFile file, ElfSection section, Bytes contents) {
        SectionRelocator relocator = null;
        for (ElfSection table : file.sectionHeaders()) {
            if (table.info() == section.index() && file.holdsRelocations(table)) {
                relocator = relocator == null ? new SectionRelocator(file, contents) : relocator;
                relocator.applyTable(table);
            }
        }
        return relocator == null
                ? contents
                : Bytes.wrap(contents.name(), MemorySegment.ofArray(relocator.data), contents.lifetime())
                        .withOrder(contents.order());
    }

    private void applyTable(ElfSection table) {
        int machine = file.header().machine();
        if (!DataRelocation.knows(machine)) {
            throw original.error(0, "cannot apply the relocations of ELF machine " + machine);
        }
        long[] values = symbolValues(file.symbols(file.section(table.link())));
        for (ElfRelocations entry = file.relocations(table); entry.next(); ) {
            DataRelocation relocation = DataRelocation.of(machine, entry.type());
            if (relocation == null) {
                continue;
            }
            if (entry.symbol() >= values.length) {
                throw original.error(entry.offset(), "a relocation names the missing symbol " + entry.symbol());
            }
            apply(relocation, entry, values[(int) entry.symbol()] + entry.addend());
        }
    }

    private long[] symbolValues(ElfSymbols symbols) {
        List<Section> sections = file.sections();
        long[] values = new long[Math.toIntExact(symbols.count())];
        while (symbols.next()) {
            int index = symbols.sectionIndex();
            long base =
                    index > 0 && index < sections.size() ? sections.get(index).address() : 0;
            values[(int) symbols.index()] = base + symbols.value();
        }
        return values;
    }

    private void apply(DataRelocation relocation, ElfRelocations entry, long value) {
        boolean leb = relocation.bits() == DataRelocation.ULEB128;
        int size = leb ? lebSize(entry.offset()) : (relocation.bits() + 7) / 8;
        if (!original.contains(entry.offset(), size)) {
            throw original.error(entry.offset(), "a relocation lies outside its section");
        }
        int at = (int) entry.offset();
        int digitBits = leb ? 7 : Math.min(relocation.bits(), 8);
        int mask = (1 << digitBits) - 1;
        boolean reversed = bigEndian && !leb;
        long stored = 0;
        for (int i = 0; i < size; i++) {
            stored |= (long) (data[at + (reversed ? size - 1 - i : i)] & mask) << (i * digitBits);
        }
        long result = switch (relocation.operation()) {
            case SET -> entry.hasAddends() ? value : stored + value;
            case ADD -> stored + value;
            case SUBTRACT -> stored - value;
        };
        for (int i = 0; i < size; i++, result >>>= digitBits) {
            int place = at + (reversed ? size - 1 - i : i);
            data[place] = (byte) ((data[place] & ~mask) | (result & mask));
        }
    }

    /** The assembler has padded the number to the length that it keeps. */
    private int lebSize(long offset) {
        int size = 1;
        while (size < 10 && original.contains(offset, size) && data[(int) offset + size - 1] < 0) {
            size++;
        }
        return size;
    }
}

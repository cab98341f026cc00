package dev.objlens.common.macho;

import dev.objlens.common.bytes.Bytes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Applies the relocations of an object's data or debug section to a copy of it. Only those against symbols change
 * anything: a field that refers to a section holds the right address already.
 */
final class DataRelocator {
    private static final int RELOC_UNSIGNED = 0;
    private static final int ARM64_RELOC_SUBTRACTOR = 1;
    private static final int X86_64_RELOC_SUBTRACTOR = 5;

    private DataRelocator() {}

    static Bytes relocate(MachOFile file, MachOSection section, Bytes contents) {
        int subtractor = switch (file.architecture()) {
            case X86_64 -> X86_64_RELOC_SUBTRACTOR;
            case AARCH64 -> ARM64_RELOC_SUBTRACTOR;
            default -> -1;
        };
        MachOSymbols symbols = file.symbols();
        boolean bigEndian = contents.order() == ByteOrder.BIG_ENDIAN;
        byte[] data = null;
        for (MachORelocations entry = file.relocations(section); entry.next(); ) {
            boolean subtracts = entry.type() == subtractor;
            if (!entry.isExternal()
                    || !(subtracts || entry.type() == RELOC_UNSIGNED)
                    || !symbols.moveTo(entry.target()).isInSection()) {
                continue;
            }
            int size = 1 << entry.length();
            if (!contents.contains(entry.offset(), size)) {
                throw contents.error(entry.offset(), "a relocation lies outside its section");
            }
            data = data == null ? contents.toArray(0, contents.size()) : data;
            long carry = subtracts ? -symbols.value() : symbols.value();
            for (int i = 0; i < size; i++, carry >>= 8) {
                int place = (int) entry.offset() + (bigEndian ? size - 1 - i : i);
                carry += data[place] & 0xff;
                data[place] = (byte) carry;
            }
        }
        return data == null
                ? contents
                : Bytes.wrap(contents.name(), MemorySegment.ofArray(data), contents.lifetime())
                        .withOrder(contents.order());
    }
}

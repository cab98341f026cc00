package dev.objlens.common.coff;

import dev.objlens.common.bytes.Bytes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Applies the relocations of an object's DWARF section to a copy of it. */
final class CoffRelocator {
    private enum Field {
        ADDRESS_64,
        ADDRESS_32,
        SECTION_OFFSET,
        OTHER
    }

    private CoffRelocator() {}

    static Bytes relocate(CoffFile file, CoffSection section) {
        Bytes original = file.contents(section);
        ByteBuffer data = ByteBuffer.wrap(original.toArray(0, original.size())).order(ByteOrder.LITTLE_ENDIAN);
        CoffSymbols symbols = file.symbols();
        for (CoffRelocations entry = file.relocations(section); entry.next(); ) {
            Field field = field(file, entry.type());
            if (field == Field.OTHER) {
                continue;
            }
            if (!original.contains(entry.offset(), field == Field.ADDRESS_64 ? 8 : 4)) {
                throw original.error(entry.offset(), "a relocation lies outside its section");
            }
            symbols.moveTo(entry.symbol()).followWeak();
            long value = field == Field.SECTION_OFFSET ? symbols.value() : file.address(symbols);
            int at = (int) entry.offset();
            if (field == Field.ADDRESS_64) {
                data.putLong(at, data.getLong(at) + value);
            } else {
                data.putInt(at, data.getInt(at) + (int) value);
            }
        }
        return Bytes.wrap(original.name(), MemorySegment.ofArray(data.array()), original.lifetime());
    }

    private static Field field(CoffFile file, int type) {
        return switch (file.architecture()) {
            case X86_64 -> field(type, 1, 2, 11); // IMAGE_REL_AMD64_ADDR64, ADDR32, SECREL
            case AARCH64 -> field(type, 14, 1, 8);
            case X86 -> field(type, -1, 6, 11);
            case ARM -> field(type, -1, 1, 15);
            default -> Field.OTHER;
        };
    }

    private static Field field(int type, int address64, int address32, int sectionOffset) {
        if (type == sectionOffset) {
            return Field.SECTION_OFFSET;
        }
        return type == address64 ? Field.ADDRESS_64 : type == address32 ? Field.ADDRESS_32 : Field.OTHER;
    }
}

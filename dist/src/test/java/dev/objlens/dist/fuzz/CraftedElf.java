package dev.objlens.dist.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.objlens.common.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A linked x86-64 file with code at 0x1000, whose section headers may repeat and overlap. */
final class CraftedElf {
    static final int CODE = 0x1000;

    private final ByteSink file = new ByteSink().put(new byte[64]);
    private final ByteSink headers = new ByteSink().put(new byte[64]);
    private final ByteSink names = new ByteSink().put(0);
    private int type = 2;

    CraftedElf() {
        add(".text", 1, 6, CODE, 0, 0, new byte[16], 1);
        // It claims a gigabyte.
        headers.array()[64 + 35] = 0x40;
    }

    CraftedElf relocatable() {
        type = 1;
        return this;
    }

    CraftedElf add(String name, int sectionType, int flags, byte[] content) {
        return add(name, sectionType, flags, 0, 0, 0, content, 1);
    }

    /** Adds headers that all point at the same name and content. The first that is added has the index 2. */
    CraftedElf add(
            String name, int sectionType, int flags, long address, int link, int info, byte[] content, int times) {
        for (int i = 0; i < times; i++) {
            headers.littleEndian(names.size(), 4)
                    .littleEndian(sectionType, 4)
                    .littleEndian(flags, 8)
                    .littleEndian(address, 8)
                    .littleEndian(file.size(), 8)
                    .littleEndian(content.length, 8)
                    .littleEndian(link, 4)
                    .littleEndian(info, 4)
                    .put(new byte[16]);
        }
        names.text(name).put(0);
        file.put(content);
        return this;
    }

    byte[] toBytes() {
        add("", 3, 0, Arrays.copyOf(names.array(), names.size() + 1));
        int count = headers.size() / 64;
        int table = file.size();
        return ByteBuffer.wrap(file.put(headers.toByteArray()).toByteArray())
                .order(LITTLE_ENDIAN)
                .put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1})
                .putShort(16, (short) type)
                .putShort(18, (short) 62)
                .putLong(40, table)
                .putShort(58, (short) 64)
                .putShort(60, (short) count)
                .putShort(62, (short) (count - 1))
                .array();
    }
}

package dev.objlens.testdata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** Assembles an ELF file from raw sections, for corners that no compiler produces. */
public final class ElfBuilder {
    private static final int SHT_STRTAB = 3;
    private static final int SHN_LORESERVE = 0xff00;
    private static final int SHN_XINDEX = 0xffff;

    private final int word;
    private final ByteOrder order;
    private final int machine;
    private final Fields body;
    private final Fields names;
    private final Fields sectionHeaders;
    private final Fields programHeaders;
    private final long bodyOffset;
    private int sectionCount = 1;
    private int type = 1;
    private int osAbi;
    private long flags;

    public ElfBuilder(int wordSize, ByteOrder order, int machine) {
        this(wordSize, order, machine, 64);
    }

    /** Leaves a hole between the file header and all else, which starts at {@code bodyOffset}. */
    public ElfBuilder(int wordSize, ByteOrder order, int machine, long bodyOffset) {
        this.word = wordSize;
        this.order = order;
        this.machine = machine;
        this.bodyOffset = bodyOffset;
        this.body = fields();
        this.names = fields().string("");
        this.sectionHeaders = fields();
        this.programHeaders = fields();
    }

    /** Bytes in the file's word size and byte order. */
    public final class Fields {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        /** Appends numbers of {@code size} bytes each. */
        public Fields put(int size, long... values) {
            for (long value : values) {
                for (int i = 0; i < size; i++) {
                    bytes.write((int) (value >>> (8 * (order == ByteOrder.BIG_ENDIAN ? size - 1 - i : i))));
                }
            }
            return this;
        }

        public Fields words(long... values) {
            return put(word, values);
        }

        public Fields string(String text) {
            bytes.writeBytes((text + "\0").getBytes(UTF_8));
            return this;
        }

        public Fields symbol(long name, long value, long size, int info, int other, int section) {
            return word == 8
                    ? put(4, name).put(1, info, other).put(2, section).words(value, size)
                    : put(4, name).words(value, size).put(1, info, other).put(2, section);
        }

        public Fields relocation(long offset, long symbol, int relocationType) {
            return words(offset, (symbol << (word == 8 ? 32 : 8)) | Integer.toUnsignedLong(relocationType));
        }

        public Fields note(String owner, long noteType, long... descriptor) {
            return put(4, owner.length() + 1L, 4L * descriptor.length, noteType)
                    .string(owner)
                    .align(4)
                    .put(4, descriptor);
        }

        private Fields align(int alignment) {
            return put(1, new long[-bytes.size() & (alignment - 1)]);
        }

        /** Returns the file offset at which the other bytes went. */
        private long appendToBody() {
            long offset = bodyOffset + body.align(8).bytes.size();
            body.bytes.writeBytes(bytes.toByteArray());
            return offset;
        }
    }

    public Fields fields() {
        return new Fields();
    }

    public ElfBuilder header(int fileType, int abi, long machineFlags) {
        type = fileType;
        osAbi = abi;
        flags = machineFlags;
        return this;
    }

    /** Adds a section and returns its index. */
    public int section(String name, long sectionType, long sectionFlags, int link, int entrySize, Fields data) {
        sectionHeaders.put(4, names.bytes.size(), sectionType);
        names.string(name);
        sectionHeaders
                .words(sectionFlags, 0, data.appendToBody(), data.bytes.size())
                .put(4, link, 0)
                .words(4, entrySize);
        return sectionCount++;
    }

    /** Adds a symbol table with its string table, and returns its index. */
    public int symbolTable(Fields symbols, Fields strings) {
        return section(".symtab", 2, 0, section(".strtab", SHT_STRTAB, 0, 0, 0, strings), 8 + 2 * word, symbols);
    }

    public void segment(long segmentType, int segmentFlags, Fields data) {
        int size = data.bytes.size();
        programHeaders.put(4, segmentType).put(word - 4, segmentFlags).words(data.appendToBody(), 0, 0, size, size);
        programHeaders.put(8 - word, segmentFlags).words(4);
    }

    /** Writes the file, after which this builder is spent. */
    public Path write(Path path) throws IOException {
        int namesIndex = section(".shstrtab", SHT_STRTAB, 0, 0, 0, names);
        boolean extended = sectionCount >= SHN_LORESERVE;
        int segmentSize = 8 + 6 * word;
        int segmentCount = programHeaders.bytes.size() / segmentSize;
        long segmentsOffset = segmentCount == 0 ? 0 : programHeaders.appendToBody();
        long sectionsOffset = fields().put(4, 0, 0)
                .words(0, 0, 0, extended ? sectionCount : 0)
                .put(4, extended ? namesIndex : 0, 0)
                .words(0, 0)
                .appendToBody();
        sectionHeaders.appendToBody();

        Fields header = fields().put(1, 0x7f, 'E', 'L', 'F', word / 4, order == ByteOrder.BIG_ENDIAN ? 2 : 1, 1, osAbi)
                .put(8, 0);
        header.put(2, type, machine)
                .put(4, 1)
                .words(0, segmentsOffset, sectionsOffset)
                .put(4, flags);
        header.put(2, 40 + 3L * word, segmentSize, segmentCount, 16 + 6L * word);
        header.put(2, extended ? 0 : sectionCount, extended ? SHN_XINDEX : namesIndex);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(0);
            file.write(header.bytes.toByteArray());
            file.seek(bodyOffset);
            file.write(body.bytes.toByteArray());
        }
        return path;
    }
}

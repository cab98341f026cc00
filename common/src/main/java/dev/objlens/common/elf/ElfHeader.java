package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;

/**
 * The file header as it is stored: the counts and the index may be escapes to section 0.
 *
 * @param wordSize 4 for ELFCLASS32 and 8 for ELFCLASS64
 */
public record ElfHeader(
        int wordSize,
        int type,
        int machine,
        long version,
        long entry,
        long segmentsOffset,
        long sectionsOffset,
        long flags,
        int headerSize,
        int segmentEntrySize,
        int segmentCount,
        int sectionEntrySize,
        int sectionCount,
        int sectionNamesIndex) {
    private static final int EI_CLASS = 4;
    private static final int EI_NIDENT = 16;

    static ElfHeader read(Bytes file) {
        int elfClass = file.reader(EI_CLASS).u8();
        if (elfClass != 1 && elfClass != 2) {
            throw file.error(EI_CLASS, "unknown ELF class " + elfClass);
        }
        int word = elfClass * 4;
        ByteReader in = file.slice("the ELF header", 0, 40 + 3L * word).reader(EI_NIDENT);
        return new ElfHeader(
                word,
                in.u16(),
                in.u16(),
                in.u32(),
                in.unsigned(word),
                in.unsigned(word),
                in.unsigned(word),
                in.u32(),
                in.u16(),
                in.u16(),
                in.u16(),
                in.u16(),
                in.u16(),
                in.u16());
    }
}

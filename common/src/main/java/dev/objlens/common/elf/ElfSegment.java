package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;

/** A program header. */
public record ElfSegment(
        int type,
        int flags,
        long offset,
        long address,
        long physicalAddress,
        long fileSize,
        long memorySize,
        long alignment) {

    static ElfSegment read(ByteReader in, int word) {
        int type = in.s32();
        int flags = word == 8 ? in.s32() : 0;
        long offset = in.unsigned(word);
        long address = in.unsigned(word);
        long physicalAddress = in.unsigned(word);
        long fileSize = in.unsigned(word);
        long memorySize = in.unsigned(word);
        if (word == 4) {
            flags = in.s32();
        }
        return new ElfSegment(type, flags, offset, address, physicalAddress, fileSize, memorySize, in.unsigned(word));
    }
}

package dev.objlens.readobj.relocs;

import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSegment;
import org.jspecify.annotations.Nullable;

/**
 * Where a linked file's thread-local variables lie.
 *
 * @param address the link address of their block
 * @param offsetFromThreadPointer where the block starts in an executable, counted from the thread pointer
 */
record TlsLayout(long address, long size, long offsetFromThreadPointer) {

    private static final int AARCH64_CONTROL_BLOCK = 16;

    /** Returns null if the file has no thread-local variables. */
    static @Nullable TlsLayout of(ElfFile file) {
        for (ElfSegment segment : file.programHeaders()) {
            if (segment.type() == Elf.PT_TLS && segment.memorySize() != 0) {
                long mask = Math.max(segment.alignment(), 1) - 1;
                long start = segment.address();
                long size = segment.memorySize();
                // "x & mask" is the padding that keeps the block's address congruent to its link address.
                long offset = switch (file.header().machine()) {
                    case Elf.EM_X86_64 -> -size - ((-start - size) & mask);
                    case Elf.EM_AARCH64 -> AARCH64_CONTROL_BLOCK + ((start - AARCH64_CONTROL_BLOCK) & mask);
                    default -> start & mask;
                };
                return new TlsLayout(start, size, offset);
            }
        }
        return null;
    }
}

package dev.objlens.common.macho;

import dev.objlens.common.bytes.ByteReader;
import java.util.ArrayList;
import java.util.List;

/** An LC_SEGMENT or LC_SEGMENT_64 command. */
public record MachOSegment(
        LoadCommand command,
        String name,
        long address,
        long memorySize,
        long fileOffset,
        long fileSize,
        int maxProtection,
        int initialProtection,
        int flags,
        List<MachOSection> sections) {

    static MachOSegment read(LoadCommand command, ByteReader in, int firstSectionIndex) {
        int word = command.type() == MachO.LC_SEGMENT_64 ? 8 : 4;
        String name = in.paddedString(16);
        long address = in.unsigned(word);
        long memorySize = in.unsigned(word);
        long fileOffset = in.unsigned(word);
        long fileSize = in.unsigned(word);
        int maxProtection = in.s32();
        int initialProtection = in.s32();
        long count = in.u32();
        int flags = in.s32();
        List<MachOSection> sections = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            sections.add(MachOSection.read(
                    firstSectionIndex + i, command.offset() + in.position(), in, word, fileOffset - address));
        }
        return new MachOSegment(
                command,
                name,
                address,
                memorySize,
                fileOffset,
                fileSize,
                maxProtection,
                initialProtection,
                flags,
                List.copyOf(sections));
    }
}

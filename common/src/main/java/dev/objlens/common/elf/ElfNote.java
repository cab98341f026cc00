package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * A note.
 *
 * @param descriptorOffset where the descriptor lies in the file
 */
public record ElfNote(String owner, int type, Bytes descriptor, long descriptorOffset) {
    /** Reads the notes of one note section or segment. */
    public static List<ElfNote> read(Bytes file, long offset, long size, long alignment) {
        Bytes area = file.slice("notes", offset, size);
        ByteReader in = area.reader(0);
        int padding = alignment == 8 ? 8 : 4;
        List<ElfNote> notes = new ArrayList<>();
        while (in.remaining() >= 12) {
            int ownerSize = in.s32();
            long descriptorSize = in.u32();
            int type = in.s32();
            String owner = in.paddedString(ownerSize);
            in.align(padding);
            long start = in.position();
            notes.add(new ElfNote(owner, type, area.slice("descriptor", start, descriptorSize), offset + start));
            in.skip(descriptorSize);
            in.align(padding);
        }
        return notes;
    }
}

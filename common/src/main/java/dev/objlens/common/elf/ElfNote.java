package dev.objlens.common.elf;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A note.
 *
 * @param owner its owner's name, up to the first NUL
 * @param descriptorOffset where the descriptor lies in the file
 * @param storedOwner the whole name field, in which some producers keep data
 */
public record ElfNote(String owner, int type, Bytes descriptor, long descriptorOffset, Bytes storedOwner) {
    /** Reads the notes of one note section or segment. */
    public static List<ElfNote> read(Bytes file, long offset, long size, long alignment) {
        List<ElfNote> notes = new ArrayList<>();
        forEach(file, offset, size, alignment, notes::add);
        return notes;
    }

    /** Like {@link #read}, but hands over the notes that come before any damage. */
    public static void forEach(Bytes file, long offset, long size, long alignment, Consumer<ElfNote> action) {
        Bytes area = file.slice("notes", offset, size);
        ByteReader in = area.reader(0);
        int padding = alignment == 8 ? 8 : 4;
        while (in.remaining() >= 12) {
            long ownerSize = in.u32();
            long descriptorSize = in.u32();
            int type = in.s32();
            Bytes storedOwner = area.slice("a note's owner", in.position(), ownerSize);
            String owner = in.paddedString((int) ownerSize);
            in.align(padding);
            long start = in.position();
            action.accept(new ElfNote(
                    owner, type, area.slice("descriptor", start, descriptorSize), offset + start, storedOwner));
            in.skip(descriptorSize);
            in.align(padding);
        }
    }
}

package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.ObjectFile;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The contents of {@code .gnu_debuglink}: the name of a binary's debug file, and the CRC-32 of all that file. */
public record DebugLink(String name, int crc) {
    private static final long CRC_STEP = 16 << 20;

    /** Returns a binary's link, or null if it has none. */
    public static @Nullable DebugLink of(ObjectFile binary) {
        Bytes section = binary.debugSection(".gnu_debuglink");
        if (section == null) {
            return null;
        }
        ByteReader in = section.reader(0);
        String name = in.string();
        in.align(4);
        return new DebugLink(name, in.s32());
    }

    /** Reads the whole file, and tells whether it is the one that this link was made from. */
    public boolean matches(ObjectFile debugFile) {
        MemorySegment file = debugFile.bytes().segment();
        CRC32 sum = new CRC32();
        for (long at = 0; at < file.byteSize(); at += CRC_STEP) {
            sum.update(
                    file.asSlice(at, Math.min(CRC_STEP, file.byteSize() - at)).asByteBuffer());
        }
        return (int) sum.getValue() == crc;
    }
}

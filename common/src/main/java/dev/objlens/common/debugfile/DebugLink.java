package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.ObjectFile;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The contents of {@code .gnu_debuglink}: the name of a binary's debug file, and the CRC-32 of all that file. */
public record DebugLink(String name, int crc) {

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
        CRC32 sum = new CRC32();
        debugFile.bytes().addTo(sum, 0, debugFile.bytes().size());
        return (int) sum.getValue() == crc;
    }
}

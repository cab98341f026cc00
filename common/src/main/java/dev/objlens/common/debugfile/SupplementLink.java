package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import org.jspecify.annotations.Nullable;

/**
 * A debug file's reference to the file of debug data that it shares with others, as dwz makes it.
 *
 * @param id the build id that {@code .gnu_debugaltlink} states, or the checksum that {@code .debug_sup} states, which
 *     may be empty
 */
public record SupplementLink(String name, BuildId id) {
    /** Returns a debug file's link, or null if it has none. */
    public static @Nullable SupplementLink of(ObjectFile debugFile) {
        Bytes section = debugFile.debugSection(".gnu_debugaltlink");
        if (section == null) {
            return readDebugSup(debugFile, false);
        }
        ByteReader in = section.reader(0);
        return new SupplementLink(in.string(), BuildId.of(in.array(in.remaining())));
    }

    /** Tells whether a file is the one that this link was made from. */
    public boolean matches(ObjectFile supplement) {
        if (id.equals(supplement.buildId())) {
            return true;
        }
        SupplementLink own = readDebugSup(supplement, true);
        return own != null && own.id.equals(id);
    }

    /** Both ends of the link have this section; a flag tells them apart. */
    private static @Nullable SupplementLink readDebugSup(ObjectFile file, boolean supplementary) {
        Bytes section = file.debugSection(".debug_sup");
        if (section == null) {
            return null;
        }
        ByteReader in = section.reader(Short.BYTES);
        if ((in.u8() != 0) != supplementary) {
            return null;
        }
        return new SupplementLink(in.string(), BuildId.of(in.array(in.uleb())));
    }
}

package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.ObjectFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks {@code .gnu_debugdata}. A class of its own, so that other runs load nothing of xz. */
final class MiniDebugInfo {
    private static final int SIZE_LIMIT = 512 << 20;
    /** Twice what {@code xz -9} asks for. */
    private static final int DECODER_LIMIT_KIB = 132 << 10;

    private MiniDebugInfo() {}

    static ObjectFile unpack(Bytes section) {
        InputStream packed = new ByteArrayInputStream(section.toArray(0, section.size()));
        try (InputStream in = new XZInputStream(packed, DECODER_LIMIT_KIB)) {
            byte[] file = in.readNBytes(SIZE_LIMIT);
            if (in.read() >= 0) {
                throw section.error(0, "unpacks to more than the limit of 512 MiB");
            }
            return ObjectFile.parse(Bytes.copyOf(section.name(), file));
        } catch (IOException e) {
            throw new InputException(section.name(), e);
        }
    }
}

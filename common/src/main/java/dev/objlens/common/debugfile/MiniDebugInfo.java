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

    /** What {@code xz -9} asks for. It is taken from the heap. */
    private static final int DECODER_LIMIT_KIB = 65 << 10;

    private MiniDebugInfo() {}

    static ObjectFile unpack(Bytes section) {
        InputStream packed = new ByteArrayInputStream(section.toArray(0, section.size()));
        try (InputStream in = new XZInputStream(packed, DECODER_LIMIT_KIB)) {
            return ObjectFile.parse(section.decompressed(in));
        } catch (IOException e) {
            throw new InputException(section.name(), e);
        }
    }
}

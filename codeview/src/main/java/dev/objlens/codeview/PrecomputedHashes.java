package dev.objlens.codeview;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** An object's {@code .debug$H}: a header, then the global hash of each record. */
final class PrecomputedHashes {
    private static final int HEADER_SIZE = 8;
    private static final int MAGIC = 0x0133c9c5;
    private static final int BLAKE3 = 2;

    private PrecomputedHashes() {}

    /** Returns a source's section if a linker would trust it, and else null. */
    static @Nullable Bytes trusted(TypeSource source) {
        Bytes section = source.hashes();
        return section != null && whyIgnored(source, section) == null ? section : null;
    }

    static @Nullable String whyIgnored(TypeSource source, Bytes section) {
        if (source.role() != TypeSource.Role.OBJECT) {
            return "the object makes or uses a precompiled header";
        }
        ByteReader in = section.reader(0);
        if (section.size() < HEADER_SIZE || in.s32() != MAGIC) {
            return "it does not start with the magic number";
        }
        int version = in.u16();
        int algorithm = in.u16();
        if (version != 0 || algorithm != BLAKE3) {
            return "it has version " + version + " and algorithm " + algorithm + ", not version 0 and BLAKE3 (2)";
        }
        if (section.size() > Integer.MAX_VALUE) {
            return "it exceeds the limit of 2 GiB for one section";
        }
        return section.size() % Long.BYTES == 0 ? null : "it ends inside a hash";
    }

    static int count(Bytes section) {
        return (int) ((section.size() - HEADER_SIZE) / Long.BYTES);
    }

    static void copy(Bytes section, long[] target) {
        // A segment's own copy to an array spins classes that no start-up cache holds.
        ByteBuffer stored = section.segment().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        stored.asLongBuffer().get(HEADER_SIZE / Long.BYTES, target, 0, count(section));
    }
}

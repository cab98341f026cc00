package dev.objlens.codeview;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import java.util.HexFormat;

/**
 * What a PDB holds of types.
 *
 * @param types the TPI stream, whose records follow a header
 * @param ids the IPI stream, which is empty in an old PDB
 */
record Pdb(String file, String guid, Bytes types, Bytes ids) {
    static final int INFO_STREAM = 1;
    static final int TPI_STREAM = 2;
    static final int IPI_STREAM = 4;
    static final int TYPE_STREAM_VERSION = 20040203;
    static final int TYPE_HEADER_SIZE = 56;
    /** The features by which the info stream says that stream 4 holds ids. */
    static final int VC110 = 20091201;

    static final int VC140 = 20140508;

    static Pdb read(Bytes file) {
        if (!MsfReader.recognizes(file)) {
            throw new InputException(file.name(), "is not a PDB");
        }
        MsfReader container = new MsfReader(file);
        ByteReader info = container.stream(INFO_STREAM, "the info stream").reader(12);
        String guid = readGuid(info);
        Bytes types = records(container.stream(TPI_STREAM, "TPI"));
        Bytes ids = hasIds(info) ? records(container.stream(IPI_STREAM, "IPI")) : types.slice("no ids", 0, 0);
        return new Pdb(file.name(), guid, types, ids);
    }

    /** Spells a GUID as Microsoft's tools do. */
    static String readGuid(ByteReader in) {
        HexFormat hex = HexFormat.of().withUpperCase();
        return "{" + hex.toHexDigits(in.s32()) + "-" + hex.toHexDigits((short) in.u16()) + "-"
                + hex.toHexDigits((short) in.u16()) + "-" + hex.formatHex(in.array(2)) + "-"
                + hex.formatHex(in.array(6)) + "}";
    }

    static long firstRecord(Bytes stream) {
        return Math.min(stream.size(), TYPE_HEADER_SIZE);
    }

    /** The features follow the hash table of named streams. */
    private static boolean hasIds(ByteReader info) {
        info.skip(info.u32());
        long named = info.u32();
        info.skip(4);
        info.skip(info.u32() * Integer.BYTES);
        info.skip(info.u32() * Integer.BYTES);
        info.skip(named * 2 * Integer.BYTES);
        while (info.remaining() >= Integer.BYTES) {
            int feature = info.s32();
            if (feature == VC110 || feature == VC140) {
                return true;
            }
        }
        return false;
    }

    private static Bytes records(Bytes stream) {
        if (stream.size() == 0) {
            return stream;
        }
        ByteReader in = stream.reader(0);
        int version = in.s32();
        if (version != TYPE_STREAM_VERSION || in.s32() != TYPE_HEADER_SIZE || in.s32() != Leaf.FIRST_INDEX) {
            throw stream.error(
                    0, "this header (version " + version + ") is not that of version " + TYPE_STREAM_VERSION);
        }
        in.skip(4);
        return stream.slice("the records", 0, TYPE_HEADER_SIZE + in.u32()).withName(stream.name());
    }
}

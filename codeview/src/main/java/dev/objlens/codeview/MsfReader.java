package dev.objlens.codeview;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the container of a PDB, in which each numbered stream is scattered over blocks. */
final class MsfReader {
    private static final long ABSENT = 0xffff_ffffL;

    private final Bytes file;
    private final long blockSize;
    private final Bytes directory;

    MsfReader(Bytes file) {
        this.file = file;
        ByteReader in = file.reader(MsfWriter.MAGIC.length());
        this.blockSize = in.u32();
        if (blockSize < 512 || Long.bitCount(blockSize) != 1) {
            throw file.error(MsfWriter.MAGIC.length(), "a PDB cannot have blocks of " + blockSize + " bytes");
        }
        in.skip(8);
        long directorySize = in.u32();
        in.skip(4);
        this.directory = gather("the stream directory", directorySize, file.reader(in.u32() * blockSize));
    }

    static boolean recognizes(Bytes file) {
        byte[] magic = MsfWriter.MAGIC.getBytes(StandardCharsets.ISO_8859_1);
        return file.size() >= magic.length && Arrays.equals(file.toArray(0, magic.length), magic);
    }

    /** Returns a copy of a stream in one piece, off the heap. One that the file lacks is empty. */
    Bytes stream(int number, String name) {
        ByteReader in = directory.reader(0);
        long streams = in.u32();
        long blocksBefore = 0;
        long size = 0;
        for (int stream = 0; stream <= number; stream++) {
            blocksBefore += Math.ceilDiv(size, blockSize);
            size = stream < streams ? in.u32() : 0;
            size = size == ABSENT ? 0 : size;
        }
        return gather(name, size, directory.reader(Integer.BYTES * (1 + streams + blocksBefore)));
    }

    private Bytes gather(String name, long size, ByteReader blockNumbers) {
        if (size > file.size()) {
            throw file.error(file.size(), name + " is larger than the file, which is truncated or damaged");
        }
        MemorySegment whole = file.lifetime().arena().allocate(size);
        for (long at = 0; at < size; at += blockSize) {
            Bytes block =
                    file.slice("a block of " + name, blockNumbers.u32() * blockSize, Math.min(blockSize, size - at));
            MemorySegment.copy(block.segment(), 0, whole, at, block.size());
        }
        return Bytes.wrap(file.name() + ": " + name, whole, file.lifetime());
    }
}

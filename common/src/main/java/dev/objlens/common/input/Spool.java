package dev.objlens.common.input;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gives random access to what can only be streamed: a little in memory, and more in a temporary file. */
public final class Spool {
    private static final int PIECE = 64 << 10;
    private static final int PIECES_IN_MEMORY = 256;

    private Spool() {}

    /** Opens a new file in the temporary folder. It has no name, so nobody else can read it and no crash leaves it. */
    public static FileChannel scratchFile() throws IOException {
        String chosen = System.getenv("TMPDIR");
        Path folder = Path.of(chosen == null || chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
        try {
            return FileChannel.open(
                    Files.createTempFile(folder, "objlens", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new IOException("needs a temporary file, and none can be made in " + folder + "; set TMPDIR", e);
        }
    }

    /** Reads a stream to its end. The bytes stay valid until the lifetime ends. */
    public static Bytes drain(String name, InputStream in, Lifetime lifetime) throws IOException {
        List<byte[]> pieces = new ArrayList<>();
        long size = 0;
        while (pieces.size() < PIECES_IN_MEMORY) {
            byte[] piece = in.readNBytes(PIECE);
            pieces.add(piece);
            size += piece.length;
            if (piece.length < PIECE) {
                MemorySegment whole = lifetime.allocate(size);
                for (int i = 0; i < pieces.size(); i++) {
                    MemorySegment.copy(pieces.get(i), 0, whole, JAVA_BYTE, (long) i * PIECE, pieces.get(i).length);
                }
                return Bytes.wrap(name, whole, lifetime);
            }
        }
        return Bytes.wrap(name, spill(pieces, in, lifetime), lifetime);
    }

    /** Pieces that hold only zeros become holes in the file. */
    private static MemorySegment spill(List<byte[]> first, InputStream in, Lifetime lifetime) throws IOException {
        try (FileChannel file = scratchFile()) {
            long size = 0;
            for (byte[] piece : first) {
                write(file, piece, PIECE, size);
                size += PIECE;
            }
            byte[] zeros = new byte[PIECE];
            byte[] piece = new byte[PIECE];
            long written = size;
            for (int length; (length = in.readNBytes(piece, 0, PIECE)) > 0; size += length) {
                if (!Arrays.equals(piece, 0, length, zeros, 0, length)) {
                    write(file, piece, length, size);
                    written += length;
                }
                if (in instanceof UnpackedStream unpacked
                        && written > UnpackedStream.FREE_BYTES + UnpackedStream.RATIO_LIMIT * unpacked.packedBytes()) {
                    throw UnpackedStream.overLimit(unpacked.format(), UnpackedStream.RATIO_LIMIT);
                }
            }
            if (file.size() < size) {
                write(file, zeros, 1, size - 1);
            }
            return file.map(FileChannel.MapMode.READ_ONLY, 0, size, lifetime.arena());
        }
    }

    private static void write(FileChannel file, byte[] piece, int length, long position) throws IOException {
        try {
            for (ByteBuffer rest = ByteBuffer.wrap(piece, 0, length); rest.hasRemaining(); ) {
                file.write(rest, position + rest.position());
            }
        } catch (IOException e) {
            throw new IOException("cannot be copied to the temporary folder (" + e.getMessage() + "); set TMPDIR", e);
        }
    }
}

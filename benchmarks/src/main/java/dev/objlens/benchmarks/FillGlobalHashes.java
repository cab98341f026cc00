package dev.objlens.benchmarks;

import dev.objlens.codeview.CodeViewTypes;
import dev.objlens.common.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** Fills in the {@code .debug$H} that ends each of the objects which {@code parts/types.py} has made. */
public final class FillGlobalHashes {
    private FillGlobalHashes() {}

    public static void main(String[] objects) throws IOException {
        for (String name : objects) {
            byte[] object = Files.readAllBytes(Path.of(name));
            long[] hashes = CodeViewTypes.globalHashes(Bytes.copyOf(name, object));
            int size = hashes.length * Long.BYTES;
            ByteBuffer.wrap(object, object.length - size, size)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(hashes);
            Files.write(Path.of(name), object);
        }
    }
}

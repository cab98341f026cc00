package dev.objlens.spark;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the data of a {@link Reply} where it lies. Its strings are views, which Spark copies as it takes each row. */
final class StoredReply {
    private static final int HEADER_SIZE = 2 * Integer.BYTES;
    private static final int FRAME_SIZE = 4 * Integer.BYTES;

    private final ByteBuffer data;
    // How Spark names memory: an array and an offset in it, or null and an address.
    private final @Nullable Object base;
    private final long offset;

    StoredReply(MemorySegment mapped) {
        data = mapped.asByteBuffer();
        base = null;
        offset = mapped.address();
    }

    StoredReply(byte[] array) {
        data = ByteBuffer.wrap(array);
        base = array;
        offset = Platform.BYTE_ARRAY_OFFSET;
    }

    /** Returns the answer that begins at {@code start}, as a row of {@link Answer#TYPE}. */
    InternalRow answerAt(int start) {
        Object[] frames = new Object[data.getInt(start + Integer.BYTES)];
        for (int i = 0; i < frames.length; i++) {
            int frame = start + HEADER_SIZE + i * FRAME_SIZE;
            frames[i] = new GenericInternalRow(new @Nullable Object[] {
                string(frame),
                string(frame + Integer.BYTES),
                data.getInt(frame + 2 * Integer.BYTES),
                data.getInt(frame + 3 * Integer.BYTES),
                i < frames.length - 1
            });
        }
        return new GenericInternalRow(new @Nullable Object[] {new GenericArrayData(frames), string(start)});
    }

    private @Nullable UTF8String string(int field) {
        int position = data.getInt(field);
        return position == Reply.NO_STRING
                ? null
                : UTF8String.fromAddress(base, offset + position + Integer.BYTES, data.getInt(position));
    }
}

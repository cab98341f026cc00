package dev.objlens.profiler.pprof;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Builds one nested message after another, since a message's length goes before it. */
final class Encoder {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final CodedOutputStream out = CodedOutputStream.newInstance(bytes);

    /** Adds a field, unless it has the default value. */
    Encoder number(int field, long value) throws IOException {
        if (value != 0) {
            out.writeUInt64(field, value);
        }
        return this;
    }

    Encoder copy(Message fields) throws IOException {
        copy(fields, out);
        return this;
    }

    /** Writes what was built as a field of another message, and starts anew. */
    void writeAs(int field, CodedOutputStream into) throws IOException {
        out.flush();
        into.writeByteArray(field, bytes.toByteArray());
        bytes.reset();
    }

    static void copy(Message fields, CodedOutputStream into) throws IOException {
        into.writeRawBytes(fields.bytes, fields.start, fields.end - fields.start);
    }
}

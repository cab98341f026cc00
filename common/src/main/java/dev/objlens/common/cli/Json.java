package dev.objlens.common.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Streams a JSON document to a command's output. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Writes one JSON value. */
    public interface Document {
        void writeTo(JsonGenerator json) throws IOException;
    }

    private Json() {}

    /** Writes the document and a newline. If it throws, the open arrays and objects are still closed. */
    public static void write(Output out, Document document) {
        try (JsonGenerator json = FACTORY.createGenerator(out.asStream())) {
            document.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            out.sink().put('\n');
        }
    }
}

package dev.objlens.testdata;

import static org.junit.jupiter.api.Assertions.assertNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A parsed JSON value: an object has fields, an array has items, and anything else has only its text. */
public record JsonTree(String text, List<JsonTree> items, Map<String, JsonTree> fields) {
    /** Fails unless the text is exactly one valid document. */
    public static JsonTree parse(String document) {
        try (JsonParser parser = new JsonFactory().createParser(document)) {
            parser.nextToken();
            JsonTree tree = read(parser);
            assertNull(parser.nextToken(), "text after the document");
            return tree;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonTree get(String field) {
        return Objects.requireNonNull(fields.get(field), "no field " + field);
    }

    public JsonTree get(int item) {
        return items.get(item);
    }

    public String text(String field) {
        return get(field).text();
    }

    public List<JsonTree> items(String field) {
        return get(field).items();
    }

    private static JsonTree read(JsonParser parser) throws IOException {
        JsonTree tree = new JsonTree(parser.getText(), new ArrayList<>(), new LinkedHashMap<>());
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                tree.items.add(read(parser));
            }
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String name; (name = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                tree.fields.put(name, read(parser));
            }
        }
        return tree;
    }
}

package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a JSON object, each behind a comma. Jackson encodes a name once for millions of changes, and a value
 * only if copying it would not do. Reusable, for one thread.
 */
public final class JsonText {
    private static final TextBuffer NULL = new TextBuffer().append("null");

    private final TextBuffer text = new TextBuffer();
    private final TextBuffer scratch = new TextBuffer();
    private final StringWriter encoded = new StringWriter();
    private @Nullable JsonGenerator encoder;

    /** A field up to its value. */
    public static TextBuffer name(String name) {
        return new JsonText().startField(name).text;
    }

    /** Whole fields, from names and values in turn. */
    public static TextBuffer fields(@Nullable Object... namesAndValues) {
        JsonText fields = new JsonText();
        Json.object(namesAndValues).forEach(fields::field);
        return fields.text;
    }

    public JsonText clear() {
        text.clear();
        return this;
    }

    int length() {
        return text.length();
    }

    /** Adds what is JSON already. */
    public JsonText add(TextBuffer json) {
        text.append(json);
        return this;
    }

    JsonText add(JsonText other, int from, int to) {
        text.append(other.text, from, to);
        return this;
    }

    public JsonText number(long value) {
        text.append(value);
        return this;
    }

    public JsonText nothing() {
        return add(NULL);
    }

    public JsonText string(@Nullable String value) {
        return value == null ? nothing() : string(scratch.clear().append(value));
    }

    public JsonText string(TextBuffer value) {
        if (!value.isPrintableAscii() || value.mayHoldQuoteOrBackslash()) {
            return value(value.toString());
        }
        text.append('"').append(value).append('"');
        return this;
    }

    public JsonText object(JsonText fields) {
        text.append('{')
                .append(fields.text, Math.min(1, fields.length()), fields.length())
                .append('}');
        return this;
    }

    /** Any value that {@link Json#write} takes. */
    public JsonText value(@Nullable Object value) {
        try {
            if (encoder == null) {
                encoder = Json.generator(encoded);
            }
            encoded.getBuffer().setLength(0);
            Json.write(encoder, value);
            encoder.flush();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        text.append(encoded.toString());
        return this;
    }

    public JsonText field(String name, @Nullable Object value) {
        return startField(name).value(value);
    }

    private JsonText startField(String name) {
        text.append(',');
        string(name).text.append(':');
        return this;
    }

    /** Writes the fields, of which there must be one, as an object on its own line. */
    public void writeLine(OutputStream out) throws IOException {
        text.append('}').append('\n').array()[0] = '{';
        out.write(text.array(), 0, text.length());
    }

    /** The object, for a generator to write as one of its values. */
    Json.Writable toValue() {
        String object = new JsonText().object(this).text.toString();
        return json -> json.writeRawValue(object);
    }
}

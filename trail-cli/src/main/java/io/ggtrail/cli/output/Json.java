package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.ggtrail.cli.io.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON lines, through Jackson's streaming generator. */
public final class Json {
    /** Apart, so that a command that prints text never loads Jackson. */
    private static final class Factory {
        static final JsonFactory INSTANCE = new JsonFactoryBuilder()
                .rootValueSeparator((String) null)
                .characterEscapes(new ControlEscapes())
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                .build();
    }

    private Json() {}

    /** Writes its own JSON. */
    public interface Writable {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** Flushing it hands its bytes to the stream, and neither flushes nor closes that. */
    public static JsonGenerator generator(OutputStream out) throws IOException {
        return Factory.INSTANCE.createGenerator(out);
    }

    /** A field's name or a string value, encoded once for many lines. */
    public static SerializableString encoded(String text) {
        return new EncodedString(text);
    }

    /** An object whose fields keep their order, from names and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int at = 0; at < namesAndValues.length; at += 2) {
            object.put(String.valueOf(namesAndValues[at]), namesAndValues[at + 1]);
        }
        return object;
    }

    public static void line(OutputStream out, Object value) throws IOException {
        try (JsonGenerator json = Factory.INSTANCE.createGenerator(out)) {
            write(json, value);
            json.writeRaw('\n');
        }
    }

    /** Maps, collections, integers, booleans and null as themselves; anything else as its text. */
    static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Writable writable) {
            writable.writeTo(json);
        } else if (value instanceof Map<?, ?> object) {
            json.writeStartObject();
            writeFields(json, object);
            json.writeEndObject();
        } else if (value instanceof Collection<?> array) {
            json.writeStartArray();
            for (Object element : array) {
                write(json, element);
            }
            json.writeEndArray();
        } else if (value instanceof Long || value instanceof Integer) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else {
            json.writeString(value.toString());
        }
    }

    static void writeFields(JsonGenerator json, Map<?, ?> fields) throws IOException {
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            json.writeFieldName(String.valueOf(field.getKey()));
            write(json, field.getValue());
        }
    }

    /** Jackson's own would leave out {@link ControlEscapes}, and names come from the trail. */
    private static final class EncodedString extends SerializedString {
        private static final long serialVersionUID = 1L;

        EncodedString(String text) {
            super(text);
            ByteArrayOutputStream quoted = new ByteArrayOutputStream();
            try (JsonGenerator json = generator(quoted)) {
                json.writeString(text);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            _quotedUTF8Ref = Arrays.copyOfRange(quoted.toByteArray(), 1, quoted.size() - 1);
        }
    }

    /** JSON allows DEL and the C1 controls raw, and terminals obey them. */
    private static final class ControlEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1L;

        private final int[] ascii = standardAsciiEscapesForJSON();

        ControlEscapes() {
            ascii[0x7f] = ESCAPE_STANDARD;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return ascii;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return Printable.isControl(character)
                    ? new SerializedString("\\u" + HexFormat.of().toHexDigits((char) character))
                    : null;
        }
    }
}

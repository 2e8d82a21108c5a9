package io.ggtrail.cli.exceptions;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.ggtrail.cli.input.Chatter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON lines, an array of objects, or SQLcl's results: every object with a known field is a row. */
final class JsonRows {
    private final ColumnMap columns;
    private final List<InputRow> rows = new ArrayList<>();
    private final JsonFactory factory = new JsonFactory();

    private JsonRows(ColumnMap columns) {
        this.columns = columns;
    }

    static boolean startsJson(String line) {
        return line.stripLeading().startsWith("{") || line.strip().matches("\\[\\s*(\\{.*)?");
    }

    /** {@code lines} start at the first line of JSON, which is {@code firstLine} of the file. */
    static List<InputRow> read(List<String> lines, long firstLine, ColumnMap columns) {
        JsonRows reader = new JsonRows(columns);
        List<String> json =
                lines.stream().map(line -> Chatter.is(line) ? "" : line).toList();
        long objectLines = json.stream()
                .filter(line -> line.startsWith("{") && line.stripTrailing().endsWith("}"))
                .count();
        // In JSON lines each stands alone, so that a broken one doesn't take the rest with it.
        boolean separate =
                2 * objectLines >= json.stream().filter(line -> !line.isBlank()).count()
                        && !json.get(0).stripTrailing().endsWith("[")
                        && !json.get(0).startsWith("[");
        for (int index = 0; index < (separate ? json.size() : 1); index++) {
            reader.parse(separate ? json.get(index) : String.join("\n", json), firstLine + index - 1);
        }
        return reader.rows;
    }

    private void parse(String text, long linesAbove) {
        try (JsonParser parser = factory.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    readObject(parser, linesAbove);
                }
            }
        } catch (JsonProcessingException broken) {
            long line = linesAbove
                    + (broken.getLocation() == null ? 1 : broken.getLocation().getLineNr());
            rows.add(new InputRow(
                    "line " + line,
                    Map.of(),
                    "it is not valid JSON: "
                            + broken.getOriginalMessage().replaceAll(" ?\\(?(start marker|\\[Source).*", "")));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private void readObject(JsonParser parser, long linesAbove) throws IOException {
        long line = linesAbove + parser.currentTokenLocation().getLineNr();
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        int depth = 0;
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_OBJECT; token = parser.nextToken()) {
            if (token == JsonToken.START_OBJECT) {
                readObject(parser, linesAbove);
            } else if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                depth += token == JsonToken.START_ARRAY ? 1 : -1;
            } else if (token.isScalarValue() && depth == 0) {
                fields.put(parser.currentName(), token == JsonToken.VALUE_NULL ? null : parser.getText());
            }
        }
        if (fields.keySet().stream().anyMatch(name -> columns.field(name) != null)) {
            rows.add(new InputRow("line " + line, fields, null));
        }
    }
}

package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;

/** A table's names, encoded once for all its changes. */
public final class JsonNames {
    private static final PerTable<JsonNames> OF_TABLE = new PerTable<>(JsonNames::new);

    private final SerializedString[] columns;
    private final boolean[] printable;

    private JsonNames(Table table) {
        columns = new SerializedString[table.columns().size()];
        printable = new boolean[columns.length];
        for (Column column : table.columns()) {
            columns[column.index()] = new SerializedString(column.name());
            printable[column.index()] = Printable.of(column.name()).equals(column.name());
        }
    }

    public static JsonNames of(Table table) {
        return table.isDefined() ? OF_TABLE.get(table) : new JsonNames(table);
    }

    public void writeField(JsonGenerator json, Column column) throws IOException {
        // An encoded name bypasses the generator's own escapes.
        if (printable[column.index()]) {
            json.writeFieldName(columns[column.index()]);
        } else {
            json.writeFieldName(column.name());
        }
    }

    /** Writes a part of decoded text as a string. */
    public static void writeText(JsonGenerator json, TextBuffer text, int from, int to) throws IOException {
        if (text.isPrintableAscii()) {
            json.writeUTF8String(text.array(), from, to - from);
        } else {
            json.writeString(new String(text.array(), from, to - from, UTF_8));
        }
    }
}

package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import io.ggtrail.cli.io.TableCache;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.util.List;

/** A table's names, encoded once for all its changes. */
public final class JsonNames {
    private static final TableCache<JsonNames> OF_TABLE = new TableCache<>(JsonNames::new);

    private final SerializableString table;
    private final SerializableString[] columns;

    private JsonNames(Table table) {
        this.table = Json.encoded(table.name());
        columns = new SerializableString[table.columns().size()];
        for (Column column : table.columns()) {
            columns[column.index()] = Json.encoded(column.name());
        }
    }

    static JsonNames of(Table table) {
        return OF_TABLE.get(table);
    }

    public SerializableString table() {
        return table;
    }

    SerializableString name(Column column) {
        return columns[column.index()];
    }

    public void writeArray(List<Column> named, JsonGenerator json) throws IOException {
        json.writeStartArray();
        for (int index = 0; index < named.size(); index++) {
            json.writeString(name(named.get(index)));
        }
        json.writeEndArray();
    }
}

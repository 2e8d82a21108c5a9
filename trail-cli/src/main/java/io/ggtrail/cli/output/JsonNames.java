package io.ggtrail.cli.output;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TextBuffer;

/** A table's names, encoded once for all its changes. */
final class JsonNames {
    private static final PerTable<JsonNames> OF_TABLE = new PerTable<>(JsonNames::new);

    private final TextBuffer[] prefixes;

    private JsonNames(Table table) {
        prefixes = new TextBuffer[table.columns().size()];
        for (Column column : table.columns()) {
            TextBuffer prefix = new TextBuffer().append(',');
            Json.appendString(prefix, new TextBuffer().append(column.name()));
            prefixes[column.index()] = prefix.append(':');
        }
    }

    static JsonNames of(Table table) {
        return table.isDefined() ? OF_TABLE.get(table) : new JsonNames(table);
    }

    /** A comma, the column's quoted name and a colon. */
    TextBuffer prefix(Column column) {
        return prefixes[column.index()];
    }
}

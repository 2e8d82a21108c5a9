package io.ggtrail.cli.output;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TextBuffer;

/** A table's names, encoded once for all its changes. */
public final class JsonNames {
    private static final PerTable<JsonNames> OF_TABLE = new PerTable<>(JsonNames::new);

    private final TextBuffer tableField;
    private final TextBuffer[] columns;

    private JsonNames(Table table) {
        tableField = JsonText.fields("table", table.name());
        columns = new TextBuffer[table.columns().size()];
        for (Column column : table.columns()) {
            columns[column.index()] = JsonText.name(column.name());
        }
    }

    public static JsonNames of(Table table) {
        return table.isDefined() ? OF_TABLE.get(table) : new JsonNames(table);
    }

    public TextBuffer tableField() {
        return tableField;
    }

    /** The column's {@link JsonText#name}. */
    public TextBuffer name(Column column) {
        return columns[column.index()];
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the trail tells of one key at a {@link Moment}.
 *
 * @param table the table's definition at the time
 * @param key the key's columns, in the definition of the change that shows them, with their values
 * @param exists whether a row had the key; null if the trail can't tell
 * @param cells one for each column of a row that exists; else none
 * @param last the key's last change up to the moment, which may be a truncate
 * @param next its first change after the moment
 * @param doubt a place at which the row may have changed unseen, if that leaves something unknown
 * @param contradicted whether {@code next} doesn't fit what {@code last} left, so that the source did work without capture
 * @param touched whether a change with this key comes before the moment
 * @param later what the key held after each later change
 * @param movedTo for a key that its row gave up for another, that key's state, unless the row was removed since
 */
public record RowState(
        Table table,
        Map<Column, Value> key,
        @Nullable Boolean exists,
        List<Cell> cells,
        @Nullable Change last,
        @Nullable Change next,
        @Nullable Break doubt,
        boolean contradicted,
        boolean touched,
        Later later,
        @Nullable RowState movedTo) {

    /** Where a value comes from. */
    public enum Origin {
        /** The row's last change before the moment. */
        LAST_CHANGE,
        /** An older change. The source may have altered it since without logging that. */
        LAST_SEEN,
        /** The before image of a change after the moment. */
        LATER_CHANGE,
        UNKNOWN
    }

    /**
     * One column.
     *
     * @param value its value, if the origin is known
     * @param origin where that comes from
     * @param source the position of the change that shows it
     */
    public record Cell(Value value, Origin origin, @Nullable Position source) {
        static final Cell UNKNOWN = new Cell(Value.MISSING, Origin.UNKNOWN, null);
    }

    /**
     * A key's states after the moment.
     *
     * @param rows the rows that it held
     * @param vacant whether it held none at some time
     * @param complete false if there are too many rows to keep
     */
    public record Later(List<Row> rows, boolean vacant, boolean complete) {}

    /** For a key that no change has. */
    public static RowState unseen(Table table, List<Column> columns, List<@Nullable String> values) {
        Map<Column, Value> key = new LinkedHashMap<>();
        for (Column column : columns) {
            String text = values.get(key.size());
            key.put(column, text == null ? Value.NULL : new Value(Value.Status.PRESENT, Value.Type.TEXT, text, null));
        }
        return new RowState(
                table, key, null, List.of(), null, null, null, false, false, new Later(List.of(), false, true), null);
    }

    public Value value(Column column) {
        return cells.isEmpty() ? Value.MISSING : cells.get(column.index()).value();
    }

    /** The columns of an existing row that are not known. */
    public List<Column> missing() {
        return cells.isEmpty()
                ? List.of()
                : table.columns().stream()
                        .filter(column -> !value(column).isKnown())
                        .toList();
    }
}

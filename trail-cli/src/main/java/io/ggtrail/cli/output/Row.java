package io.ggtrail.cli.output;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change's row, with any missing columns that its key's history supplies.
 *
 * @param change the change
 * @param lastSeen for each such column, the earlier change that had it
 */
public record Row(Change change, Map<Column, Change> lastSeen) {
    public static Row of(Change change) {
        return new Row(change, Map.of());
    }

    public Value value(Column column) {
        Change earlier = lastSeen.get(column);
        return earlier == null
                ? change.value(column)
                : earlier.value(earlier.table().columns().get(column.index()));
    }

    /** {@code after}, {@code before}, the position of an earlier change, or null for a column that is not known. */
    public @Nullable String origin(Column column) {
        Change earlier = lastSeen.get(column);
        if (earlier != null) {
            return earlier.position().toString();
        }
        Image after = change.after();
        return change.sourceOf(column) == null ? null : after != null && after.has(column) ? "after" : "before";
    }

    /** The known columns by name, with null for NULL. */
    public Map<String, @Nullable String> values() {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (Column column : change.table().columns()) {
            if (origin(column) != null) {
                values.put(column.name(), value(column).text());
            }
        }
        return values;
    }

    /** A warning if a value comes from a change with another ROWID: the row moved, or is another row. */
    public @Nullable String rowidWarning() {
        for (Change earlier : lastSeen.values()) {
            if (earlier.rowid() != null
                    && change.rowid() != null
                    && !earlier.rowid().equals(change.rowid())) {
                return "the ROWID was " + earlier.rowid() + " at " + earlier.position()
                        + ": the row moved, or was made again without capture";
            }
        }
        return null;
    }
}

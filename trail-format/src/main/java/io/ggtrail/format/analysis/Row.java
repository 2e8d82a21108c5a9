package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import java.util.LinkedHashMap;
import java.util.List;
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

    /** An earlier change that gave a value and has another ROWID: the row moved since, or is another row. */
    public @Nullable Change sourceWithOtherRowid() {
        for (Change earlier : lastSeen.values()) {
            if (earlier.rowid() != null
                    && change.rowid() != null
                    && !earlier.rowid().equals(change.rowid())) {
                return earlier;
            }
        }
        return null;
    }

    /** Whether this can be the row that a later change found, as far as that change's before image tells. */
    boolean fitsBeforeImageOf(Change later) {
        Image before = later.before();
        if (before == null
                || !(change.table().hasSameShape(later.table()) || later.table().extendsColumnsOf(change.table()))) {
            return true;
        }
        for (Column column : change.table().columns()) {
            Value found = later.oldValue(later.table().columns().get(column.index()));
            Value expected = value(column);
            if (before.has(column)
                    && found.isKnown()
                    && expected.isKnown()
                    && !column.isEqual(expected.text(), found.text())) {
                return false;
            }
        }
        return true;
    }

    /** Its column in the place of a later definition's; null for one that was added since. */
    @Nullable
    Column ownOf(Column later) {
        List<Column> columns = change.table().columns();
        return later.index() < columns.size() ? columns.get(later.index()) : null;
    }

    /** The row of the next change to this one, with the columns that it lacks taken from here. */
    Row carriedTo(Change next) {
        Map<Column, Change> filled = new LinkedHashMap<>();
        for (Column column : next.missing()) {
            Column own = ownOf(column);
            if (own != null && value(own).isKnown()) {
                filled.put(column, lastSeen.getOrDefault(own, change));
            }
        }
        return new Row(next, filled.isEmpty() ? Map.of() : filled);
    }
}

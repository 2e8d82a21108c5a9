package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Something that the source did. */
public sealed interface Event {
    SourceTable table();

    /**
     * A change to one row.
     *
     * @param before null for an insert
     * @param after null for a delete
     * @param rowid the row's ROWID at the time
     * @param statement the same number for all the rows of one statement
     * @param sharesKey whether another row still held the new key
     */
    record RowChange(
            @Nullable SourceRow before, @Nullable SourceRow after, String rowid, int statement, boolean sharesKey)
            implements Event {
        /** The row after the change, or the deleted one. */
        public SourceRow row() {
            return requireNonNullElse(after, before);
        }

        @Override
        public SourceTable table() {
            return row().table();
        }

        public boolean changesKey() {
            return before != null && after != null && !before.key().equals(after.key());
        }

        public boolean touches(String key) {
            return key.equals(row().key()) || (before != null && key.equals(before.key()));
        }

        /** For an update: the columns that it sets. */
        List<String> changed() {
            return table().columns.stream()
                    .filter(column -> !Objects.equals(
                            requireNonNull(before).values().get(column),
                            row().values().get(column)))
                    .toList();
        }
    }

    /**
     * A truncate, or DDL.
     *
     * @param table the table that it names
     * @param ddl its statement; null for a truncate record
     * @param removed the rows that it removes
     */
    record TableChange(SourceTable table, @Nullable String ddl, List<SourceRow> removed) implements Event {}

    /**
     * An insert into the table of that name in another container, which no Replicat maps.
     *
     * @param row the row
     */
    record Elsewhere(SourceRow row) implements Event {
        @Override
        public SourceTable table() {
            return row.table();
        }
    }
}

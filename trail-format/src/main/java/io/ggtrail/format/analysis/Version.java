package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row as one change left it.
 *
 * @param row the change, with the columns that it lacks taken from earlier ones; a truncate has no columns
 * @param prior the row as the change found it
 * @param effect whether the change counts
 * @param doubt a place since the row's previous change at which it may have changed unseen
 * @param contradicted the key's previous change, if this one doesn't fit what that left
 */
public record Version(
        Row row,
        PriorRow prior,
        Effect effect,
        @Nullable Break doubt,
        @Nullable Change contradicted) {
    public Change change() {
        return row.change();
    }

    /** The columns that got another value, or may have: those that an insert brings, and those that an update sets. */
    public List<Column> changed() {
        Change change = change();
        if (change.operation() == Operation.INSERT || change.operation() == Operation.UPSERT) {
            return change.table().columns().stream()
                    .filter(column -> change.sourceOf(column) != null)
                    .toList();
        }
        // Without a before image, an update may repeat columns that it leaves as they are.
        return change.changedColumns().stream()
                .filter(column -> change.differs(column) || !isKept(column))
                .toList();
    }

    private boolean isKept(Column column) {
        Value old = prior.value(column);
        Value now = row.value(column);
        return old.isKnown() && now.isKnown() && Objects.equals(old.text(), now.text());
    }
}

package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import org.jspecify.annotations.Nullable;

/**
 * A row as a change found it.
 *
 * @param change an update or a delete
 * @param earlier the row as the change before that left it, if nothing unseen lies between them
 */
public record PriorRow(Change change, @Nullable Row earlier) {
    public Value value(Column column) {
        Value own = change.priorValue(column);
        Column older = earlier == null ? null : earlier.ownOf(column);
        return (own.isKnown() || older == null) ? own : requireNonNull(earlier).value(older);
    }

    /** The change that last showed a value which neither this change nor the one before it shows; else null. */
    public @Nullable Change lastSeen(Column column) {
        Column older = earlier == null ? null : earlier.ownOf(column);
        return (change.priorValue(column).isKnown() || older == null)
                ? null
                : requireNonNull(earlier).lastSeen().get(older);
    }
}

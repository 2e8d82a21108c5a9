package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * Where a Replicat's messages place a failure whose position they don't give.
 *
 * @param lower the start of its group, or a checkpoint before it
 * @param upper the last record that the Replicat read
 * @param from where to start looking: the lower bound, else the start of the upper bound's file
 * @param firstTransaction whether a record that fits in the first transaction ends the search
 */
record Bounds(@Nullable Position lower, @Nullable Position upper, Position from, boolean firstTransaction) {
    /** Null if the row has a position, or no bound. */
    static @Nullable Bounds of(ExceptionRow row) {
        Position group = row.bound(Field.GROUP_START);
        Position lower = group != null ? group : row.bound(Field.CHECKPOINT);
        Position upper = row.bound(Field.LAST_READ);
        Position from = lower != null ? lower : upper == null ? null : new Position(upper.seqno(), 0);
        return row.position() != null || from == null
                ? null
                : new Bounds(lower, upper, from, group != null && upper == null);
    }

    boolean endBefore(Position position) {
        return upper != null && position.isAfter(upper);
    }

    /** Whether a bound is the change's own position. */
    boolean name(Change change) {
        return change.position().equals(upper) || change.firstPosition().equals(from);
    }

    @Override
    public String toString() {
        return "the messages place the failure "
                + (lower == null ? "" : "at or after " + lower + (upper == null ? "" : " and "))
                + (upper == null ? "" : "at or before " + upper);
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A change that a Replicat could not apply.
 *
 * @param change its record; null if that was not found
 * @param error {@link #NO_ROW}, {@link #DUPLICATE}, another number, or 0 if none is known
 * @param target the target table, if it is known
 * @param table the source table, for a failure without its record
 * @param csn the CSN, for a failure without its record
 * @param positionLost whether the position that it gives lies behind its record, in damage or a missing file
 */
public record Failure(
        @Nullable Change change,
        int error,
        @Nullable String target,
        @Nullable String table,
        @Nullable String csn,
        boolean positionLost) {
    /** An update or a delete found no row. */
    public static final int NO_ROW = 1403;

    /** A unique index refused a row. */
    public static final int DUPLICATE = 1;

    /** One record can be mapped to several targets, and fail on one alone. */
    boolean mayShareTargetWith(Failure other) {
        return target == null || other.target == null || TableName.agree(target, other.target);
    }
}

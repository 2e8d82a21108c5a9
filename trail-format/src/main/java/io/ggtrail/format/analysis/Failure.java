package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.TableName;
import java.util.Set;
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
 * @param complaint what its message says of the record
 */
public record Failure(
        @Nullable Change change,
        int error,
        @Nullable String target,
        @Nullable String table,
        @Nullable String csn,
        boolean positionLost,
        @Nullable Complaint complaint) {
    /** An update or a delete found no row. */
    public static final int NO_ROW = 1403;

    /** A unique index refused a row. */
    public static final int DUPLICATE = 1;

    /** A foreign key found no parent. */
    public static final int NO_PARENT = 2291;

    /** A foreign key still has children. */
    public static final int HAS_CHILDREN = 2292;

    /** The row is there, with other values than the before image. */
    public static final int CONFLICT = 26786;

    /** The target lacks a column. */
    public static final int NO_SUCH_COLUMN = 904;

    /** A value is too long, NULL or too precise for the target's column, or that column is not there. */
    private static final Set<Integer> MISMATCHES = Set.of(12899, 1400, 1438, NO_SUCH_COLUMN);

    boolean isMismatch() {
        return MISMATCHES.contains(error)
                || complaint instanceof Complaint.TooLong
                || complaint instanceof Complaint.UnknownIndex;
    }

    boolean isAboutForeignKey() {
        return error == NO_PARENT || error == HAS_CHILDREN;
    }

    /** One record can be mapped to several targets, and fail on one alone. */
    boolean mayShareTargetWith(Failure other) {
        return target == null || other.target == null || TableName.agree(target, other.target);
    }
}

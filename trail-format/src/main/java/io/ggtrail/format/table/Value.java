package io.ggtrail.format.table;

import org.jspecify.annotations.Nullable;

/**
 * What a change says about one column.
 *
 * @param status whether there is a value
 * @param text the value if it is {@code PRESENT}, its bytes in hex if it is {@code UNDECODED}, else null
 * @param reason why it is {@code UNDECODED}
 */
public record Value(
        Status status, @Nullable String text, @Nullable String reason) {
    public static final Value NULL = new Value(Status.NULL, null, null);
    public static final Value MISSING = new Value(Status.MISSING, null, null);
    public static final Value POSSIBLY_LOB = new Value(Status.POSSIBLY_LOB, null, null);

    /** NULL is a value that the row has; a missing column is one that the record doesn't tell. */
    public enum Status {
        PRESENT,
        NULL,
        MISSING,
        /** NULL or absent in a change with LOB fragments, which may hold the real value. */
        POSSIBLY_LOB,
        UNDECODED
    }

    /** Whether this is certainly the column's value, NULL included. */
    public boolean isKnown() {
        return status == Status.PRESENT || status == Status.NULL;
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import org.jspecify.annotations.Nullable;

/** What a failure's message says of the record itself. A column that a database names is the target's. */
public sealed interface Complaint {

    /**
     * The trail is damaged at the failure's position.
     *
     * @param position where
     * @param found the damage that this copy has there, if it has any
     * @param named whether the process reported damage, and not another error
     */
    record Damage(Position position, @Nullable Problem found, boolean named) implements Complaint {}

    /** A value has that length, and its column allows less. */
    record TooLong(String column, long length, long allowed) implements Complaint {}

    /** The record has a column with that index, and the definition in use only that many columns. */
    record UnknownIndex(long index, long columns) implements Complaint {}

    /** The target lacks the column, or refuses its value. */
    record Refused(String column) implements Complaint {}

    /** The record lacks a column of the key that the Replicat uses, which the message may name. */
    record KeyMissing(@Nullable String column) implements Complaint {}
}

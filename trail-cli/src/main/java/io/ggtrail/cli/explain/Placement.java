package io.ggtrail.cli.explain;

import io.ggtrail.format.change.Change;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where an exception's record is.
 *
 * @param status whether it was found, and how
 * @param change the record, if exactly one fits
 * @param candidates the records that fit, if there are several; likeliest first
 * @param note why the row's own position was not taken
 */
public record Placement(
        Status status,
        @Nullable Change change,
        List<Change> candidates,
        @Nullable String note) {
    /** The values of {@code position} in the output. */
    public enum Status {
        VERIFIED,
        RELOCATED,
        NOT_FOUND;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static Placement notFound(String note) {
        return new Placement(Status.NOT_FOUND, null, List.of(), note);
    }
}

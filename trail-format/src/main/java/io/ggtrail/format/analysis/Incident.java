package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Failures that have one cause.
 *
 * @param cause what they show together
 * @param failures their indexes in the input, in order
 */
public record Incident(Cause cause, List<Integer> failures) {

    /** A cause, with its evidence. */
    public sealed interface Cause {

        /** Such as {@code skipped-range}. */
        default String kind() {
            return Names.of(this);
        }
    }

    /** A cause that is a stretch of trail. */
    public sealed interface Stretch extends Cause {

        /** The first change that is known to be in it. */
        Change first();

        Change last();
    }

    /**
     * Nothing in the stretch was applied.
     *
     * @param first its first change that is known
     * @param last its last
     * @param rows how many rows that it brought were missing later
     * @param present how many others that it brought were changed later without an error
     * @param after a place before it at which the Replicat was applying, if one is known
     * @param before such a place behind it
     */
    public record SkippedRange(
            Change first,
            Change last,
            int rows,
            int present,
            @Nullable Position after,
            Position before) implements Stretch {}

    /**
     * The stretch was applied twice.
     *
     * @param first its first failure
     * @param last its last
     * @param failed how many of its inserts, deletes and key changes failed
     * @param tried how many of those a second run would fail
     * @param copies the run of transactions, if the trail holds it twice; the counts are then of exceptions
     */
    public record ReplayedRange(
            Change first,
            Change last,
            int failed,
            int tried,
            @Nullable Overlap copies) implements Stretch {}

    /**
     * Rows are missing that can all have gone between two changes.
     *
     * @param lastGood the last change to any of them that raised no error; null if the trail shows none
     * @param firstFailure the first change that missed one
     * @param rows how many they are
     * @param seen how many of them the trail shows before their failure
     */
    public record RowsRemoved(@Nullable Change lastGood, Change firstFailure, int rows, int seen) implements Cause {}

    /** Between these two failures that many rows were missing, which must have gone at that many different times or more. */
    public record RowsRemovedOften(Change firstFailure, Change lastFailure, int rows, int times) implements Cause {
        @Override
        public String kind() {
            return "rows-removed";
        }
    }

    /** Between these two failures, the target had that many rows that the trail never sent. */
    public record RowsAdded(Change firstFailure, Change lastFailure, int rows) implements Cause {}

    /** The target's load and the Replicat's start don't meet: the load held that many changes already, and lacked that many rows. */
    public record BadLoad(int alreadyHeld, int lacking) implements Cause {
        @Override
        public String kind() {
            return "initial-load";
        }
    }

    /** Nothing more is known than the finding, which they share with their error and their table. */
    public record SameFinding(Finding example) implements Cause {
        @Override
        public String kind() {
            return example.name();
        }
    }
}

package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * Where a stopped Replicat will start again.
 *
 * @param position the start of the first transaction that is not applied
 * @param stated false if that is only the start of the transaction at which it abended
 */
public record Checkpoint(Position position, boolean stated) {

    /** Why this may not give the failure's row as the target should have it; null if it does. */
    @Nullable
    String doubtFor(Explanation abend) {
        Position groupStart = abend.row().bound(Field.GROUP_START);
        Change last = lastBefore(abend);
        return stated || last == null || groupStart == null || last.position().isBefore(groupStart)
                ? null
                : Evidence.of(last)
                        + " changed the row in the same group of transactions, and the input doesn't tell whether that was committed";
    }

    /** The row's last change before this position. */
    @Nullable
    Change lastBefore(Explanation abend) {
        Story story = abend.story();
        return story == null
                ? null
                : story.earlier().stream()
                        .filter(change -> change.position().isBefore(position))
                        .reduce((earlier, later) -> later)
                        .orElse(null);
    }
}

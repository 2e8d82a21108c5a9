package io.ggtrail.cli.history;

import io.ggtrail.cli.output.Row;
import io.ggtrail.format.change.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the trail says about the row of one change: before it, after it, and in the end. */
public final class Story {
    final Change change;
    final List<Change> later = new ArrayList<>();
    Row row;
    List<Change> earlier = List.of();
    long earlierCount;
    long laterCount;
    /** Its track's own count up to which {@link #laterCount} has been brought. */
    long countedTo;

    boolean traced;

    @Nullable
    LastChange beforeOldKey;

    @Nullable
    LastChange beforeNewKey;

    @Nullable
    Change earlierCopy;

    @Nullable
    Track track;

    @Nullable
    RowState latest;

    @Nullable
    RowState atCheckpoint;

    /**
     * A row at some point in the trail.
     *
     * @param last the last change to it
     * @param row the row, or null once it is deleted
     */
    public record RowState(Change last, @Nullable Row row) {}

    Story(Change change) {
        this.change = change;
        this.row = Row.of(change);
    }

    /** The change's row, with missing columns filled where the history allows. */
    public Row row() {
        return row;
    }

    /** False if the change doesn't carry its key, so that there is no history. */
    public boolean isTraced() {
        return traced;
    }

    /** The nearest earlier changes, in trail order. */
    public List<Change> earlier() {
        return earlier;
    }

    public long earlierCount() {
        return earlierCount;
    }

    /** The nearest later changes, in trail order. */
    public List<Change> later() {
        return later;
    }

    public long laterCount() {
        return laterCount;
    }

    /** The last earlier change to the key that the row had before this change, or else to the one it has after. */
    public @Nullable LastChange lastEarlier(boolean byOldKey) {
        return byOldKey ? beforeOldKey : beforeNewKey;
    }

    /** The same change in an earlier copy of its transaction. */
    public @Nullable Change earlierCopy() {
        return earlierCopy;
    }

    /** The row as the source last had it; null if no committed change tells. */
    public @Nullable RowState latest() {
        return latest;
    }

    /** The row as of the checkpoint; null if that lies before the change. */
    public @Nullable RowState atCheckpoint() {
        return atCheckpoint;
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import org.jspecify.annotations.Nullable;

/** How many changes had something in common, with the first as the example. For one thread. */
public final class Tally {
    private long count;
    private @Nullable Change first;

    Tally() {}

    void add(ChangeView change) {
        if (count++ == 0) {
            first = Change.of(change);
        }
    }

    /** Takes in the tally of a later stretch. */
    void addAll(Tally later) {
        first = first == null ? later.first : first;
        count += later.count;
    }

    public long count() {
        return count;
    }

    /** Null if there was none. */
    public @Nullable Change first() {
        return first;
    }
}

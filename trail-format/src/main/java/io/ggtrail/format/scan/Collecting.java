package io.ggtrail.format.scan;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A batch that copies the changes it wants. */
abstract class Collecting implements Batch {
    private final Consumer<Change> consumer;
    private final List<Change> changes = new ArrayList<>();
    private long weight;

    Collecting(Consumer<Change> consumer) {
        this.consumer = consumer;
    }

    abstract boolean wants(ChangeCursor change);

    @Override
    public final void add(ChangeCursor cursor) {
        if (wants(cursor)) {
            Change change = Change.of(cursor);
            changes.add(change);
            weight += change.weight();
        }
    }

    @Override
    public final long weight() {
        return weight;
    }

    @Override
    public final boolean deliver() {
        changes.forEach(consumer);
        return true;
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.LongMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds failed deletes that follow another table's delete in their transaction, which ON DELETE CASCADE may have done already. */
final class ParentDeletes implements Consumer<Touch> {

    final Map<Position, Incidents.ParentDelete> found = new HashMap<>();

    private final LongMap failed;
    private @Nullable Touch previous;
    private @Nullable Touch parent;

    /** {@code failed} has the places of the failures. */
    ParentDeletes(LongMap failed) {
        this.failed = failed;
    }

    @Override
    public void accept(Touch touch) {
        Touch before = previous;
        previous = touch.operation() == Operation.DELETE ? touch : null;
        if (before == null || previous == null || before.transaction() != touch.transaction()) {
            parent = null;
        } else if (!before.table().equals(touch.table()) && !failed.contains(before.place())) {
            parent = before;
        }
        if (parent != null && !parent.table().equals(touch.table()) && failed.contains(touch.place())) {
            found.put(
                    Touch.positionOf(touch.place()),
                    new Incidents.ParentDelete(parent.table(), Touch.positionOf(parent.place())));
        }
    }
}

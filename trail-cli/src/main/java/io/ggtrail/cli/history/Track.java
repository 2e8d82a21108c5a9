package io.ggtrail.cli.history;

import io.ggtrail.cli.output.Row;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One row's recent changes and last known values, as a scan passes them. It moves with the row when its key changes. */
final class Track {
    final int limit;
    final Deque<Change> recent = new ArrayDeque<>(2);

    /** Stories that still want later changes. */
    final List<Story> listeners = new ArrayList<>(1);

    long count;
    int truncatesSeen;

    @Nullable
    LastChange last;

    /** How much of {@link #count} came from absorbed tracks, and so is nobody's later change. */
    long ownLead;

    /** The track that took this one's key over, and its own count at that moment. */
    @Nullable
    Track successor;

    long successorCount;

    private @Nullable Row row;

    Track(int limit) {
        this.limit = limit;
    }

    /** Records a committed change. {@code known} is its row, or null if it removes the key. */
    void add(Change change, @Nullable Row known) {
        if (recent.size() == limit) {
            recent.removeFirst();
        }
        recent.add(change);
        count++;
        row = known;
        last = new LastChange(change, known != null);
        for (Story story : listeners) {
            story.later.add(change);
        }
        listeners.removeIf(story -> story.later.size() == limit);
    }

    /** A track for the key that this row leaves behind. */
    Track leftBehind() {
        Track left = new Track(limit);
        left.recent.addAll(recent);
        left.count = count;
        left.truncatesSeen = truncatesSeen;
        return left;
    }

    /** Takes in the past of the key that this row moves to. */
    void absorb(Track other) {
        List<Change> merged = mergedWith(other);
        long total = countWith(other);
        recent.clear();
        recent.addAll(merged);
        listeners.addAll(other.listeners);
        other.successor = this;
        other.successorCount = count - ownLead;
        ownLead += total - count;
        count = total;
    }

    List<Change> mergedWith(Track other) {
        List<Change> all = union(other);
        return all.subList(Math.max(0, all.size() - limit), all.size());
    }

    /** A row that returns to an old key meets its own past there, which must not count twice. */
    long countWith(Track other) {
        int shared = recent.size() + other.recent.size() - union(other).size();
        return shared > 0
                ? Math.max(count, other.count) + Math.min(recent.size(), other.recent.size()) - shared
                : count + other.count;
    }

    private List<Change> union(Track other) {
        Map<Position, Change> all = new TreeMap<>();
        recent.forEach(change -> all.put(change.position(), change));
        other.recent.forEach(change -> all.put(change.position(), change));
        return new ArrayList<>(all.values());
    }

    Story.@Nullable RowState state() {
        return last == null ? null : new Story.RowState(last.change(), row);
    }

    /** The change's row, with the columns that it lacks taken from this track if nothing unknown can have changed them. */
    Row fill(Change change, Breaks breaks) {
        List<Column> missing = change.missing();
        Row known = row;
        if (missing.isEmpty() || known == null || !carriesOver(known, change, breaks)) {
            return Row.of(change);
        }
        Map<Column, Change> lastSeen = new LinkedHashMap<>();
        for (Column column : missing) {
            Column earlier = known.change().table().columns().get(column.index());
            if (known.value(earlier).isKnown()) {
                lastSeen.put(column, known.lastSeen().getOrDefault(earlier, known.change()));
            }
        }
        return new Row(change, lastSeen);
    }

    private static boolean carriesOver(Row known, Change change, Breaks breaks) {
        Change previous = known.change();
        return (change.operation() == Operation.UPDATE || change.operation() == Operation.DELETE)
                && previous.lobs() == null
                && change.lobs() == null
                && previous.table().hasSameShape(change.table())
                && breaks.between(
                                previous.position(),
                                change.position(),
                                change.table().name())
                        == null
                && !breaks.isRedefinedBetween(
                        previous.position(), change.position(), change.table().name())
                && !contradicts(change.before(), known);
    }

    private static boolean contradicts(@Nullable Image before, Row known) {
        for (Column column : known.change().table().columns()) {
            if (before != null && before.has(column)) {
                Value expected = known.value(column);
                if (expected.isKnown()
                        && !column.isEqual(expected.text(), before.value(column).text())) {
                    return true;
                }
            }
        }
        return false;
    }
}

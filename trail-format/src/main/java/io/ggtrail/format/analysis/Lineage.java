package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The recent changes of a key, for people to read. It moves with a row whose key changes, and stays when one is deleted. */
final class Lineage {
    /** Where it is now. */
    KeySlot slot;

    long count;

    /** Whether it was at a key that another lineage took over, and so heard no more. */
    @Nullable
    KeyState endedAs;

    private final int limit;
    private final Deque<Change> recent = new ArrayDeque<>(2);

    /** Stories that still want later changes. */
    private final List<Story> listeners = new ArrayList<>(0);

    private @Nullable Lineage origin;
    private long countOfOrigin;

    Lineage(KeySlot slot, int limit) {
        this.slot = slot;
        this.limit = limit;
    }

    void add(Change change) {
        if (recent.size() == limit) {
            recent.removeFirst();
        }
        recent.add(change);
        count++;
        for (Story story : listeners) {
            story.later.add(change);
        }
        listeners.removeIf(story -> story.later.size() == limit);
    }

    /** Of very many, only those at either end can be shown. */
    void addAll(List<Change> changes) {
        int skipped = (int) Math.max(0, changes.size() - 2L * limit);
        int head = skipped == 0 ? 0 : limit;
        changes.subList(0, head).forEach(this::add);
        changes.subList(head + skipped, changes.size()).forEach(this::add);
        count += skipped;
    }

    void tell(Story story) {
        story.lineage = this;
        story.countedTo = count;
        listeners.add(story);
    }

    /** The same past, for another key or row. */
    Lineage fork(KeySlot owner) {
        Lineage fork = new Lineage(owner, limit);
        fork.recent.addAll(recent);
        fork.count = count;
        fork.origin = this;
        fork.countOfOrigin = count;
        return fork;
    }

    /** Gives the story these changes as its earlier ones, with those of the key that its row moves to. */
    void listPast(Story story, @Nullable Lineage destination) {
        if (destination == null || destination.count == 0) {
            story.earlier = List.copyOf(recent);
            story.earlierCount = count;
            return;
        }
        Map<Position, Change> all = new TreeMap<>();
        recent.forEach(change -> all.put(change.position(), change));
        destination.recent.forEach(change -> all.put(change.position(), change));
        story.earlier =
                all.values().stream().skip(Math.max(0, all.size() - limit)).toList();
        // A row that returns to an old key meets its own past there.
        long shared = equals(destination.origin)
                ? destination.countOfOrigin
                : recent.size() + destination.recent.size() - all.size();
        story.earlierCount = Math.max(all.size(), count + destination.count - shared);
    }
}

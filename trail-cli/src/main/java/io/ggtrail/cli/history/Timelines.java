package io.ggtrail.cli.history;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.output.Row;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the changes of some keys in trail order, and fills in each story as its change goes by. */
final class Timelines {
    /** Which changes could be copies of one another. */
    private record Origin(@Nullable String csn, @Nullable String xid, RowKey key) {}

    final Breaks breaks = new Breaks();
    final Map<Position, Story> stories = new HashMap<>();

    private final RowKeys keys;
    private final int limit;
    private final Map<RowKey, Track> tracks = new HashMap<>();
    private final Map<String, List<Change>> truncates = new HashMap<>();
    private final Map<Origin, List<Story>> byOrigin = new HashMap<>();

    private @Nullable Position checkpoint;

    Timelines(RowKeys keys, int limit, @Nullable Position checkpoint, Collection<Change> changes) {
        this.keys = keys;
        this.limit = limit;
        this.checkpoint = checkpoint;
        for (Change change : changes) {
            Story story = new Story(change);
            RowKey key = keys.newKey(change);
            if (stories.putIfAbsent(change.position(), story) == null && key != null && change.csn() != null) {
                byOrigin.computeIfAbsent(new Origin(change.csn(), change.xid(), key), absent -> new ArrayList<>(1))
                        .add(story);
            }
        }
    }

    void accept(Change change) {
        if (checkpoint != null && change.position().isAfter(checkpoint)) {
            takeCheckpoint();
        }
        boolean committed = change.state() == TransactionState.COMMITTED;
        if (change.state() == TransactionState.UNKNOWN) {
            breaks.addUnjudged(change, "a change to this table has a transaction whose end is not in the trail");
        }
        if (change.operation() == Operation.TRUNCATE && committed) {
            truncates
                    .computeIfAbsent(change.table().name(), absent -> new ArrayList<>())
                    .add(change);
        } else if (change.operation().hasRow()) {
            acceptRow(change, committed);
        }
    }

    private void acceptRow(Change change, boolean committed) {
        RowKey newKey = keys.newKey(change);
        RowKey oldKey = keys.changesKey(change) ? keys.oldKey(change) : newKey;
        if (newKey == null || oldKey == null) {
            breaks.addUnjudged(change, "a change to this table does not carry its key");
            return;
        }
        Track track = track(oldKey);
        Track target = oldKey.equals(newKey) ? null : track(newKey);
        Row row = track.fill(change, breaks);
        Story story = stories.get(change.position());
        if (story != null) {
            story.traced = true;
            story.row = row;
            story.earlier = List.copyOf(target == null ? track.recent : track.mergedWith(target));
            story.earlierCount = target == null ? track.count : track.countWith(target);
            story.beforeOldKey = track.last;
            story.beforeNewKey = target == null ? track.last : target.last;
        }
        if (committed) {
            noteCopies(change, newKey);
            if (target != null) {
                Track left = track.leftBehind();
                left.add(change, null);
                tracks.put(oldKey, left);
                track.absorb(target);
                tracks.put(newKey, track);
            }
            track.add(change, change.operation() == Operation.DELETE ? null : row);
        }
        if (story != null) {
            story.track = track;
            track.listeners.add(story);
            story.countedTo = track.count - track.ownLead;
        }
    }

    private void noteCopies(Change change, RowKey key) {
        for (Story story : byOrigin.getOrDefault(new Origin(change.csn(), change.xid(), key), List.of())) {
            Change own = story.change;
            if (story.earlierCopy == null
                    && change.transaction().start().isBefore(own.transaction().start())
                    && isSameChange(change, own)) {
                story.earlierCopy = change;
            }
        }
    }

    private static boolean isSameChange(Change left, Change right) {
        return left.operation() == right.operation()
                && Row.of(left).values().equals(Row.of(right).values());
    }

    private Track track(RowKey key) {
        Track track = tracks.computeIfAbsent(key, absent -> new Track(limit));
        catchUp(track, key.table());
        return track;
    }

    /** A truncate concerns every key, so each takes it in when it is next looked at; of very many, only the ends matter. */
    private void catchUp(Track track, String table) {
        List<Change> all = truncates.getOrDefault(table, List.of());
        for (int taken = 0; track.truncatesSeen < all.size(); taken++) {
            int skipped = taken < limit ? 0 : Math.max(0, all.size() - limit - track.truncatesSeen);
            track.count += skipped;
            track.truncatesSeen += skipped;
            track.add(all.get(track.truncatesSeen++), null);
        }
    }

    /** The story's track as it is now, whatever keys it has been through. */
    private Track current(Story story) {
        Track track = requireNonNull(story.track);
        while (track.successor != null) {
            story.laterCount += track.count - track.ownLead - story.countedTo;
            story.countedTo = track.successorCount;
            track = track.successor;
        }
        story.track = track;
        catchUp(track, story.change.table().name());
        return track;
    }

    private void takeCheckpoint() {
        checkpoint = null;
        stories.values().stream()
                .filter(Story::isTraced)
                .forEach(story -> story.atCheckpoint = current(story).state());
    }

    void finish() {
        if (checkpoint != null) {
            takeCheckpoint();
        }
        stories.values().stream().filter(Story::isTraced).forEach(story -> {
            Track track = current(story);
            story.laterCount += track.count - track.ownLead - story.countedTo;
            story.latest = track.state();
        });
    }
}

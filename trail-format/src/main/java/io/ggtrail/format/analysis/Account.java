package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.analysis.DdlStatement.Impact;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one account of rows: it takes the changes of some keys in trail order, works out which row each touched, and
 * fills in the story of each change that is asked about as that goes by.
 */
final class Account {
    /** What the copies of one change share. */
    private record Origin(@Nullable String csn, @Nullable String xid, long digest) {
        static Origin of(Change change) {
            return new Origin(change.csn(), change.xid(), CopySearch.digest(change));
        }
    }

    private final Map<Position, Story> stories = new HashMap<>();
    private final Map<String, TableAccount> tables = new HashMap<>();
    private final RowKeys keys;
    private final Overlaps overlaps;
    private final @Nullable Position checkpoint;
    private boolean pastCheckpoint;

    /** Where the whole past of its one table is known beforehand, values are carried across columns that are added. */
    private @Nullable TableTimeline timeline;

    /** For each copy that is asked about, the row of its first copy once that has gone by. */
    private final Map<Origin, @Nullable Row> firstCopies = new HashMap<>();

    Account(
            Collection<Change> askedAbout,
            RowKeys keys,
            Overlaps overlaps,
            int historyLimit,
            @Nullable Position checkpoint) {
        this.keys = keys;
        this.overlaps = overlaps;
        this.checkpoint = checkpoint;
        for (Change change : askedAbout) {
            Story story = new Story(change, overlaps);
            stories.putIfAbsent(change.position(), story);
            if (keys.newKey(change) != null) {
                tables.computeIfAbsent(change.table().name(), absent -> new TableAccount(historyLimit));
            }
            if (story.effect() == Effect.COPY) {
                firstCopies.put(Origin.of(change), null);
            }
        }
    }

    /** For one table, with no change asked about beforehand: see {@link #tell}. */
    Account(TableTimeline timeline, RowKeys keys, Overlaps overlaps) {
        this(List.of(), keys, overlaps, 1, null);
        this.timeline = timeline;
        tables.put(timeline.table, new TableAccount(1));
    }

    TableAccount table(String name) {
        return requireNonNull(tables.get(name));
    }

    /** Takes a change to a row, and returns its story as far as the changes up to it tell. */
    Story tell(Change change) {
        Story story = new Story(change, overlaps);
        accept(change, story);
        return story;
    }

    /** The tables that it wants to hear of. */
    Set<String> tables() {
        return tables.keySet();
    }

    void accept(Problem problem) {
        if (problem.breaksHistory()) {
            // What is lost just before the checkpoint is reported at it.
            passCheckpointIf(checkpoint != null && problem.from().isAfter(checkpoint));
            Break lost = Break.of(problem);
            tables.values().forEach(table -> table.add(lost));
        }
    }

    /** A truncate or DDL, with what it does to each table. */
    void accept(Change change, Map<String, Impact> impacts) {
        Effect effect = reach(change);
        if (effect == Effect.APPLIED || effect.isUncertain()) {
            impacts.forEach((name, impact) -> {
                TableAccount table = requireNonNull(tables.get(name));
                if (impact == Impact.RESHAPES) {
                    table.reshape(change);
                } else if (impact == Impact.EMPTIES && effect == Effect.APPLIED) {
                    table.empty(change);
                } else {
                    table.add(Break.of(Break.Kind.TABLE_CHANGE, change));
                }
            });
        }
    }

    /** The first change under a definition that may be new. */
    void define(Change change) {
        Effect effect = reach(change);
        if (effect != Effect.COPY) {
            requireNonNull(tables.get(change.table().name())).define(change, keys);
        }
    }

    /** A change to a row. */
    void accept(Change change) {
        accept(change, stories.get(change.position()));
    }

    private void accept(Change change, @Nullable Story story) {
        Effect effect = reach(change);
        RowKey oldKey = keys.oldKey(change);
        RowKey newKey = keys.changesKey(change) ? keys.newKey(change) : oldKey;
        if (oldKey == null || newKey == null) {
            if (effect == Effect.APPLIED || effect.isUncertain()) {
                addUnreadable(change);
            }
            return;
        }
        KeySlot from = slot(oldKey, change, change);
        KeySlot to = oldKey.equals(newKey) ? from : slot(newKey, change, change);
        if (story != null) {
            story.from = from;
            story.to = to;
            story.oldKey = from.state();
            story.newKey = to.state();
            story.reshapes = from.table.lastReshapes();
        }
        if (effect == Effect.APPLIED) {
            apply(change, from, to, story);
        } else {
            pass(change, effect, from, to, story);
        }
    }

    private void addUnreadable(Change change) {
        Break unreadable = Break.of(Break.Kind.UNREADABLE, change);
        (change.table().hasName()
                        ? List.of(requireNonNull(tables.get(change.table().name())))
                        : tables.values())
                .forEach(table -> table.add(unreadable));
    }

    private KeySlot slot(RowKey key, Change owner, @Nullable Change next) {
        TableAccount table = requireNonNull(tables.get(key.table()));
        return table.catchUp(table.slot(key, keys.isUnique(owner.table())), next);
    }

    private void apply(Change change, KeySlot from, KeySlot to, @Nullable Story story) {
        boolean moves = !from.equals(to);
        boolean inserts = change.operation() == Operation.INSERT
                || (change.operation() == Operation.UPSERT && from.onlyOccupant() == null);
        Occupant known = inserts ? null : from.find(change, moves);
        Occupant occupant =
                inserts ? new Occupant(change, from, from.lineage()) : known != null ? known : from.discover(change);
        Row earlier = carried(known, change);
        Row row = earlier == null ? Row.of(change) : earlier.carriedTo(change);
        if (pastCheckpoint && occupant.atCheckpoint == null) {
            occupant.atCheckpoint = inserts
                    ? new Standing.NotYetMade(change)
                    : standingBefore(change, occupant, known != null, earlier);
        }
        if (story != null) {
            if (!inserts) {
                story.oldKey = known != null ? known.state() : from.stateWhenLastUnoccupied();
                story.contradicted =
                        known != null && known.row != null && !known.row.fitsBeforeImageOf(change) ? known.last : null;
            }
            story.row = row;
            story.earlierRow = earlier;
            story.arrival = known == null ? null : known.arrival;
            story.standing = occupant.atCheckpoint;
            occupant.lineage.listPast(story, moves ? to.lineage() : null);
        }
        if (!firstCopies.isEmpty()) {
            noteFirstCopy(row);
        }
        occupant.lineage.add(change);
        if (moves || change.operation() == Operation.DELETE) {
            occupant = from.leave(occupant, change);
        }
        occupant.last = change;
        occupant.row = row;
        if (moves || inserts) {
            to.arrive(occupant, change, story);
        }
        if (story != null) {
            story.occupant = occupant;
            occupant.lineage.tell(story);
        }
    }

    /** Two changes of a transaction can look alike and touch different rows, so a copy of either is not filled. */
    private void noteFirstCopy(Row row) {
        Origin origin = Origin.of(row.change());
        Row alike = firstCopies.get(origin);
        firstCopies.replace(origin, alike == null ? row : Row.of(alike.change()));
    }

    /** The row's values before this change, if nothing unseen can have changed them. Twins may differ in long columns. */
    private @Nullable Row carried(@Nullable Occupant occupant, Change change) {
        Row row = occupant == null ? null : occupant.row;
        return occupant != null
                        && row != null
                        && (change.operation() == Operation.UPDATE || change.operation() == Operation.DELETE)
                        && keys.isUnique(change.table())
                        && row.change().lobs() == null
                        && change.lobs() == null
                        && keepsColumns(occupant.slot.table, row.change(), change)
                        && row.fitsBeforeImageOf(change)
                ? row
                : null;
    }

    private boolean keepsColumns(TableAccount table, Change earlier, Change later) {
        return timeline != null
                ? timeline.keepsColumns(earlier.position(), later.position())
                : earlier.table().hasSameShape(later.table()) && table.reshapeAfter(earlier.position()) == null;
    }

    /** Where a row stood at the checkpoint, given its first change after that. */
    private Standing standingBefore(Change change, Occupant occupant, boolean wasKnown, @Nullable Row earlier) {
        Position from = requireNonNull(checkpoint);
        Change reshape = occupant.slot.table.reshapeAfter(from);
        KeyState key = wasKnown ? KeyState.UNSEEN : occupant.slot.stateWhenLastUnoccupied();
        if (reshape != null) {
            return new Standing.Unknown(Break.of(Break.Kind.TABLE_CHANGE, reshape));
        } else if (key.doubt() != null && !key.doubt().position().isBefore(from)) {
            return new Standing.Unknown(key.doubt());
        }
        return key.last() != null && !key.last().position().isBefore(from)
                ? new Standing.NotYetMade(change)
                : new Standing.Before(new PriorRow(change, earlier), occupant.made);
    }

    /** A change that doesn't count is told what came before it, and one that may count leaves its keys in doubt. */
    private void pass(Change change, Effect effect, KeySlot from, KeySlot to, @Nullable Story story) {
        if (story != null) {
            boolean follows = change.transaction().startSeen() && (effect == Effect.OPEN || effect == Effect.HALF);
            Row earlier = follows ? carried(from.onlyOccupant(), change) : null;
            Row firstCopy = effect == Effect.COPY ? firstCopies.get(Origin.of(change)) : null;
            story.firstCopy = firstCopy == null ? null : firstCopy.change();
            story.row = earlier != null
                    ? earlier.carriedTo(change)
                    : new Row(change, firstCopy == null ? Map.of() : firstCopy.lastSeen());
            story.standing = new Standing.Unknown(Break.of(effect, change));
            from.lineage().listPast(story, from.equals(to) ? null : to.lineage());
        }
        for (KeySlot slot :
                !effect.isUncertain() ? List.<KeySlot>of() : from.equals(to) ? List.of(from) : List.of(from, to)) {
            slot.lose(Break.of(effect, change));
            slot.lineage().add(change);
        }
        if (story != null) {
            to.lineage().tell(story);
        }
    }

    /** Moves the account up to a change, and returns its effect. */
    private Effect reach(Change change) {
        passCheckpointIf(checkpoint != null && !change.position().isBefore(checkpoint));
        return overlaps.effectOf(change);
    }

    private void passCheckpointIf(boolean reached) {
        if (reached && !pastCheckpoint) {
            pastCheckpoint = true;
            stories.values().forEach(this::takeCheckpoint);
        }
    }

    private void takeCheckpoint(Story story) {
        Change change = story.change();
        RowKey oldKey = keys.oldKey(change);
        RowKey newKey = keys.newKey(change);
        if (oldKey != null && newKey != null) {
            story.oldKeyAtCheckpoint = slot(oldKey, change, null).state();
            story.newKeyAtCheckpoint = slot(newKey, change, null).state();
        }
        if (story.occupant != null) {
            story.standing = standingNow(story.occupant);
        }
    }

    private static Standing standingNow(Occupant occupant) {
        TableAccount table = occupant.slot.table;
        table.catchUp(occupant.slot, null);
        Change reshape = table.reshapeAfter(occupant.last.position());
        if (occupant.removedBy != null) {
            return new Standing.Removed(occupant.removedBy);
        } else if (occupant.lostAt != null) {
            return new Standing.Unknown(occupant.lostAt);
        }
        return reshape != null
                ? new Standing.Unknown(Break.of(Break.Kind.TABLE_CHANGE, reshape))
                : new Standing.After(
                        occupant.last, requireNonNullElse(occupant.row, Row.of(occupant.last)), occupant.made);
    }

    /** The story of each change that was asked about, by its position. */
    Map<Position, Story> finish() {
        passCheckpointIf(checkpoint != null);
        for (Story story : stories.values()) {
            Lineage lineage = story.lineage;
            if (lineage != null) {
                KeyState now = lineage.slot.table.catchUp(lineage.slot, null).state();
                story.latest = requireNonNullElse(lineage.endedAs, now);
                story.laterCount = lineage.count - story.countedTo;
            }
        }
        return stories;
    }
}

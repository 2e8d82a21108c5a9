package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that hold one key. That is one row, but for the moment in which a statement such as {@code SET id = id + 1}
 * has moved a row onto a key that another has yet to leave. Where a table has no key, its equal rows are counted.
 */
final class KeySlot {
    /** No statement that succeeds gets this far, so the chosen key is not unique. */
    private static final int MAX_OCCUPANTS = 8;

    final TableAccount table;

    /** How many of the table's breaks and emptyings it has taken in. */
    long breaksSeen;

    int emptyingsSeen;

    private boolean unique;

    /** Oldest first. */
    private final List<Occupant> occupants = new ArrayList<>(1);

    /** In a table without a key: how many more rows are equal to the occupant. */
    private long twins;

    /** Whether equal rows have shared the key since it was last free, so that the occupant stands for any of them. */
    private boolean hadTwins;

    /** What was known when it last had no occupant. */
    private KeyState unoccupied = KeyState.UNSEEN;

    /** The key's history up to then. */
    private Lineage vacancy;

    /** Whether the newest occupant may have joined a row that the trail has not shown. */
    private boolean mayBeShared;

    KeySlot(TableAccount table, boolean unique, int historyLimit) {
        this.table = table;
        this.unique = unique;
        this.vacancy = new Lineage(this, historyLimit);
    }

    KeyState state() {
        return occupants.isEmpty() ? unoccupied : newest().state();
    }

    KeyState stateWhenLastUnoccupied() {
        return unoccupied;
    }

    Lineage lineage() {
        return occupants.isEmpty() ? vacancy : newest().lineage;
    }

    /** The occupant, unless the key has none or may be shared. */
    @Nullable
    Occupant onlyOccupant() {
        return occupants.size() == 1 && !mayBeShared ? newest() : null;
    }

    private Occupant newest() {
        return occupants.get(occupants.size() - 1);
    }

    /** Between transactions a key has one row, so any older one was removed without capture. */
    void settleBefore(@Nullable Change next) {
        if (!occupants.isEmpty() && (next == null || !newest().arrivedInTransactionOf(next))) {
            mayBeShared = false;
            while (occupants.size() > 1) {
                occupants.remove(0).end(newest().arrival);
            }
        }
    }

    /** Takes in the truncates of its table since it was last looked at. */
    void empty(List<Change> emptyings) {
        occupants.forEach(occupant -> occupant.removedBy = emptyings.get(0));
        vacate(new KeyState(emptyings.get(emptyings.size() - 1), false, null, null));
        vacancy.addAll(emptyings);
    }

    /** Nothing is known of the key from here on. */
    void lose(Break cause) {
        for (Occupant occupant : occupants) {
            occupant.lose(cause);
            occupant.lineage.endedAs =
                    occupant.equals(newest()) ? null : occupant.state().doubted(cause);
        }
        vacate(state().doubted(cause));
    }

    private void vacate(KeyState state) {
        vacancy = lineage();
        unoccupied = state;
        occupants.clear();
        twins = 0;
        mayBeShared = false;
    }

    /** The row that an update or a delete touches; null if the trail has not shown it, or can't tell which it is. */
    @Nullable
    Occupant find(Change change, boolean movesKey) {
        if (occupants.isEmpty()) {
            return null;
        }
        // A key is shared only while a statement changes keys, unless its constraint is deferred.
        boolean shifting =
                movesKey && newest().arrival.operation() == Operation.UPDATE && newest().arrivedInTransactionOf(change);
        if (!unique) {
            return shifting && !hadTwins ? findInKeylessShift(change) : newest();
        }
        if (onlyOccupant() != null) {
            return newest();
        }
        List<Occupant> fitting = new ArrayList<>();
        for (Occupant occupant : occupants) {
            if (occupant.hasRowidOf(change)) {
                return occupant;
            } else if (occupant.mayBeRowOf(change)) {
                fitting.add(occupant);
            }
        }
        if (shifting && mayBeShared && fitting.isEmpty()) {
            mayBeShared = false;
            return null;
        }
        if (fitting.size() == 1 && !(shifting && mayBeShared)) {
            return fitting.get(0);
        }
        Break ambiguity = Break.of(Break.Kind.AMBIGUOUS, change);
        if (shifting && !mayBeShared && !fitting.isEmpty()) {
            // A statement moves each row once, so one row leaves and one stays, though their values are in doubt.
            occupants.replaceAll(occupant -> occupant.blurred(ambiguity));
            return occupants.get(0);
        }
        lose(ambiguity);
        return null;
    }

    /** Equal rows need no telling apart, but a table that only seems to have no key can have shifts. */
    private @Nullable Occupant findInKeylessShift(Change change) {
        if (!newest().hasComparableRowid(change) && !unoccupied.isVacant()) {
            newest().doubtArrival(Break.of(Break.Kind.AMBIGUOUS, change));
        }
        return newest().hasComparableRowid(change) && !newest().hasRowidOf(change) ? null : newest();
    }

    /** Why {@link #find} gave up on this change, if it did. */
    @Nullable
    Break ambiguityAt(Change change) {
        Break doubt = unoccupied.doubt();
        return doubt != null
                        && doubt.kind() == Break.Kind.AMBIGUOUS
                        && doubt.position().equals(change.position())
                ? doubt
                : null;
    }

    /** A row that was there before, and that this change is the first to show. */
    Occupant discover(Change change) {
        Occupant found = new Occupant(change, this, occupants.isEmpty() ? vacancy : vacancy.fork(this));
        occupants.add(0, found);
        return found;
    }

    /** Takes a row off this key, by a delete or a key change, and returns the row that left. */
    Occupant leave(Occupant occupant, Change change) {
        boolean moves = change.operation() == Operation.UPDATE;
        Occupant leaving = occupant;
        if (twins > 0) {
            twins--;
            occupant.noteVacatedBy(change);
            leaving = new Occupant(change, this, moves ? occupant.lineage.fork(this) : occupant.lineage);
        } else if (occupants.size() == 1) {
            vacate(new KeyState(change, false, null, ambiguityAt(change)));
            vacancy = moves ? vacancy.fork(this) : vacancy;
        } else {
            int index = occupants.indexOf(occupant);
            occupants.remove(index);
            if (index < occupants.size()) {
                occupants.get(index).noteVacatedBy(change);
            }
            if (!moves) {
                occupant.end(change);
            }
        }
        leaving.removedBy = moves ? null : change;
        return leaving;
    }

    /** Puts a row on this key, by an insert or a key change. */
    void arrive(Occupant occupant, Change change, @Nullable Story story) {
        boolean inserted = change.operation() != Operation.UPDATE;
        // GoldenGate also flags the lone column of a table without a key, and there a second insert makes a twin.
        unique &= !(change.operation() == Operation.INSERT
                && !occupants.isEmpty()
                && change.table().columns().size() == 1);
        mayBeShared = unique && (occupants.isEmpty() ? !unoccupied.isVacant() : inserted);
        hadTwins = !unique && !occupants.isEmpty();
        if (hadTwins) {
            twins++;
            Lineage shared = occupants.remove(0).lineage;
            if (!inserted) {
                occupant.lineage.endedAs = occupant.state().doubted(Break.of(Break.Kind.AMBIGUOUS, change));
                shared.add(change);
            }
            occupant.lineage = shared;
        } else if (inserted) {
            occupants.forEach(displaced -> displaced.removedBy = change);
            occupants.clear();
        } else if (occupants.isEmpty()) {
            vacancy.endedAs = unoccupied;
        }
        occupant.slot = this;
        occupant.lineage.slot = this;
        occupant.arrival = change;
        occupant.arrivalStory = story;
        occupants.add(occupant);
        if (occupants.size() > MAX_OCCUPANTS) {
            lose(Break.of(Break.Kind.AMBIGUOUS, change));
        }
    }
}

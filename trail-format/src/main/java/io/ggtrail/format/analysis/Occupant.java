package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row, for as long as the trail shows which changes are its own. */
final class Occupant {
    /** The insert that made it; null if it is older than what was seen. */
    final @Nullable Change made;

    Lineage lineage;
    Change last;
    KeySlot slot;

    /** Its values after {@link #last}, unless they may be another row's. */
    @Nullable
    Row row;

    /** The change that brought it to its key, or first showed it there. */
    Change arrival;

    /** The story of that change, if it is asked about. */
    @Nullable
    Story arrivalStory;

    /** What ended it: a delete, a truncate, or an insert of its key. */
    @Nullable
    Change removedBy;

    /** Where it was lost from sight. */
    @Nullable
    Break lostAt;

    /** Where it stood at the checkpoint, set by its first change after that. */
    @Nullable
    Standing atCheckpoint;

    Occupant(Change first, KeySlot slot, Lineage lineage) {
        this.made = first.operation() == Operation.INSERT ? first : null;
        this.last = first;
        this.arrival = first;
        this.slot = slot;
        this.lineage = lineage;
    }

    KeyState state() {
        return new KeyState(last, true, row, null);
    }

    /** Ends it while another row keeps its key. */
    void end(Change removal) {
        removedBy = removal;
        lineage.endedAs = new KeyState(removal, false, null, null);
    }

    void lose(Break cause) {
        lostAt = cause;
        if (cause.kind() == Break.Kind.AMBIGUOUS) {
            doubtArrival(cause);
        }
    }

    void doubtArrival(Break cause) {
        if (arrivalStory != null) {
            arrivalStory.ambiguity = cause;
        }
    }

    /** The row that had its key when it arrived gives that key up. */
    void noteVacatedBy(Change change) {
        if (arrivalStory != null && arrivalStory.vacatedBy == null && arrivedInTransactionOf(change)) {
            arrivalStory.vacatedBy = change;
        }
    }

    boolean arrivedInTransactionOf(Change change) {
        return isInTransactionOf(arrival, change);
    }

    /** A stand-in for this row, or for another that it can't be told from. */
    Occupant blurred(Break cause) {
        lostAt = cause;
        Occupant standIn = new Occupant(last, slot, lineage);
        standIn.arrival = arrival;
        standIn.arrivalStory = arrivalStory;
        standIn.atCheckpoint = atCheckpoint == null ? null : new Standing.Unknown(cause);
        return standIn;
    }

    /** Inside one transaction a ROWID tells rows apart. Over longer spans rows move, and ROWIDs are used again. */
    boolean hasComparableRowid(Change change) {
        return last.rowid() != null && change.rowid() != null && isInTransactionOf(last, change);
    }

    boolean hasRowidOf(Change change) {
        return hasComparableRowid(change) && Objects.equals(last.rowid(), change.rowid());
    }

    boolean mayBeRowOf(Change change) {
        return !hasComparableRowid(change) && (row == null || row.fitsBeforeImageOf(change));
    }

    private static boolean isInTransactionOf(Change one, Change other) {
        return one.transaction().start().equals(other.transaction().start());
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a row's history shows about a failure, with the evidence, in the order in which findings are tried. {@code last}
 * is always the key's last earlier change. Other failures are named by their index in the input.
 */
public sealed interface Finding {
    /** Such as {@code lost-on-target}. */
    default String name() {
        return Names.of(this);
    }

    /** An earlier failure has the same record, target and error. */
    record Repeat(int first) implements Finding {}

    /** The initial load already held the change. */
    record BeforeInstantiation(String csn, String loadedAt) implements Finding {}

    /** A message names damage, or the trail has some at the failure's position. */
    record DamagedTrail(Complaint.Damage damage) implements Finding {}

    /** The record doesn't fit a definition. {@code reshapes} are its table's last DDL and last new definition before it. */
    record DefinitionMismatch(@Nullable Complaint complaint, List<Change> reshapes) implements Finding {}

    /** The record lacks these key columns, or has NULL for one to which {@code valueAt} gave a value. */
    record KeyNotLogged(List<String> columns, @Nullable Change valueAt) implements Finding {}

    /** A foreign key refused the change. The relatives are changes to its likely parent, or to its likely children. */
    record ForeignKey(boolean parentMissing, List<Relative> relatives) implements Finding {

        /** {@code failure} is null if the change raised no exception. */
        public record Relative(Change change, @Nullable Integer failure) {}
    }

    /** Both sites changed the row. {@code rival} is the other site's change, if its trail shows one. */
    record Conflict(@Nullable Change rival) implements Finding {}

    /** The error is none that the trail can explain. */
    record OtherError() implements Finding {}

    /** The row that held the new key gave it up later in the same transaction. */
    record TransientDuplicate(Change vacatedBy) implements Finding {}

    /** An update that keeps its key met a duplicate. */
    record UniqueConflict() implements Finding {}

    /** The trail holds the transaction twice. */
    record Replayed(Change firstCopy) implements Finding {}

    /** The trail can't tell. */
    record Inconclusive(
            Reason reason, @Nullable Change last, @Nullable Break cause) implements Finding {
        /** Why not. */
        public enum Reason {
            NO_RECORD,
            NO_KEY,
            /** The record's transaction never committed. */
            ABANDONED,
            /** The failure's own position is lost, and may have held a copy of the record. */
            MAY_BE_COPY,
            /** The cause says which. */
            BREAK,
            /** The table may have no key, so that other rows may equal this one. */
            EQUAL_ROWS
        }
    }

    /** The last change is the failure {@code previous}, in a chain that starts with the failure {@code root}. */
    record Cascade(Change last, int previous, int root, Position rootPosition) implements Finding {}

    /** The row was there when the table was loaded. */
    record MissedByLoad(Change last, String loadedAt) implements Finding {}

    /** No row was found, and the last change left one. */
    record LostOnTarget(Change last) implements Finding {}

    /** No row was found, and the last change removed the key. */
    record RemovedAtSource(Change last) implements Finding {}

    /** No row was found, and there is no earlier change. */
    record NeverDelivered() implements Finding {}

    /** A row was in the way, and the last change left one. */
    record InsertedTwice(Change last) implements Finding {}

    /** A row was in the way, and there is no earlier change or the last removed the key. */
    record AlreadyOnTarget(@Nullable Change last) implements Finding {}
}

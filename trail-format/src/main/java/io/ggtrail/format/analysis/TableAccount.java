package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of one table, and what happened to all its rows at once. A key takes that in when it is next looked at. */
final class TableAccount {
    private final Map<RowKey, KeySlot> slots = new HashMap<>();
    private final List<Change> emptyings = new ArrayList<>();
    private final int historyLimit;
    private @Nullable Table definition;
    private @Nullable Break lastBreak;
    private long breaks;
    private @Nullable Change lastReshape;
    private @Nullable Change lastDdl;

    TableAccount(int historyLimit) {
        this.historyLimit = historyLimit;
    }

    void empty(Change change) {
        emptyings.add(change);
    }

    void add(Break cause) {
        lastBreak = cause;
        breaks++;
    }

    void reshape(Change change) {
        lastReshape = change;
        lastDdl = change.operation() == Operation.DDL ? change : lastDdl;
    }

    /** The last DDL on its columns, and a new definition after that. */
    List<Change> lastReshapes() {
        return lastReshape == null
                ? List.of()
                : lastDdl == null || lastDdl.equals(lastReshape) ? List.of(lastReshape) : List.of(lastDdl, lastReshape);
    }

    /** Takes the first change under a definition that may be new. */
    void define(Change change, RowKeys keys) {
        Table earlier = definition;
        definition = change.table();
        if (earlier != null && !earlier.hasSameShape(definition)) {
            reshape(change);
            if (!keys.names(earlier).equals(keys.names(definition))
                    || keys.isUnique(earlier) != keys.isUnique(definition)) {
                add(Break.of(Break.Kind.TABLE_CHANGE, change));
            }
        }
    }

    /** The last change of the table's columns, if it lies after this position. */
    @Nullable
    Change reshapeAfter(Position position) {
        return lastReshape != null && lastReshape.position().isAfter(position) ? lastReshape : null;
    }

    KeySlot slot(RowKey key, boolean unique) {
        return slots.computeIfAbsent(key, absent -> new KeySlot(this, unique, historyLimit));
    }

    /** What is known by now of a key that no change has had. */
    KeyState stateOfUnseenKey() {
        return catchUp(new KeySlot(this, true, historyLimit), null).state();
    }

    /** Whether a row is known to hold any of its keys. */
    boolean holdsAnyRow() {
        return slots.values().stream()
                .anyMatch(slot -> catchUp(slot, null).state().held());
    }

    /** Brings a slot up to the next change, or to a place between transactions. */
    KeySlot catchUp(KeySlot slot, @Nullable Change next) {
        slot.settleBefore(next);
        Break missed = slot.breaksSeen == breaks ? null : lastBreak;
        List<Change> emptied = emptyings.subList(slot.emptyingsSeen, emptyings.size());
        boolean emptiedLast = missed != null
                && !emptied.isEmpty()
                && emptied.get(emptied.size() - 1).position().isAfter(missed.position());
        if (!emptied.isEmpty()) {
            slot.empty(emptied);
        }
        if (missed != null && !emptiedLast) {
            slot.lose(missed);
        }
        slot.breaksSeen = breaks;
        slot.emptyingsSeen = emptyings.size();
        return slot;
    }
}

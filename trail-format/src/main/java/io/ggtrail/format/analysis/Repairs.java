package io.ggtrail.format.analysis;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.ggtrail.format.Position;
import io.ggtrail.format.table.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads repairs off the stories of a {@link History} that was given a checkpoint. */
public final class Repairs {
    /** The last column of a composite key, such as a line number, can have one value in any number of rows. */
    private static final int MAX_HOLDERS = 100;

    private final RowKeys keys;
    private final Position checkpoint;

    public Repairs(RowKeys keys, Position checkpoint) {
        this.keys = keys;
        this.checkpoint = checkpoint;
    }

    /** For a traced change that found no row. That row is followed to the checkpoint, forwards or backwards. */
    public Repair ofMissingRow(Story story) {
        Standing standing = requireNonNull(story.standing);
        if (standing instanceof Standing.After after) {
            return Repair.Put.of(after.row(), after.made());
        } else if (standing instanceof Standing.Before before) {
            return Repair.Put.of(before.row(), before.made());
        } else if (standing instanceof Standing.Removed removed) {
            return new Repair.Gone(removed.removal());
        } else if (standing instanceof Standing.NotYetMade later) {
            return new Repair.NotYetMade(later.first());
        }
        return new Repair.Unknown(((Standing.Unknown) standing).cause());
    }

    /** For a traced change that failed otherwise: what each key that it touches should hold. */
    public List<Repair> ofKeys(Story story) {
        List<Repair> repairs = new ArrayList<>();
        // A change beyond the checkpoint was rolled back, so it left nothing behind at its old key.
        if (keys.changesKey(story.change()) && story.change().position().isBefore(checkpoint)) {
            repairs.add(ofKey(story.oldKeyAtCheckpoint, true));
        }
        repairs.add(ofKey(story.newKeyAtCheckpoint, false));
        return repairs;
    }

    private static Repair ofKey(KeyState key, boolean oldKey) {
        if (key.doubt() != null) {
            return new Repair.Unknown(key.doubt());
        }
        return key.held()
                ? Repair.Put.of(requireNonNullElseGet(key.row(), () -> Row.of(requireNonNull(key.last()))), null)
                : new Repair.Remove(oldKey, key.last());
    }

    /**
     * The rows with parents first. They go in the order in which the source made them, with those older than the trail
     * before the rest; but a row waits for any that it may refer to, since an update can give it a younger parent.
     */
    public List<Repair.Put> parentsFirst(Collection<Repair.Put> rows) {
        List<Repair.Put> asMade =
                rows.stream().sorted(comparing(Repairs::madeAt)).toList();
        Map<String, List<Repair.Put>> byKeyValue = new HashMap<>();
        for (Repair.Put row : asMade) {
            List<Column> key = keys.columns(row.table());
            byKeyValue
                    .computeIfAbsent(text(row, key.get(key.size() - 1)), absent -> new ArrayList<>(1))
                    .add(row);
        }
        return Dependencies.order(asMade, row -> likelyParents(row, byKeyValue)).everything();
    }

    private static Position madeAt(Repair.Put row) {
        return row.made() == null ? Position.START : row.made().position();
    }

    /** A row with a value of the child as its key: in a column named after that key, or made before the value was set. */
    private List<Repair.Put> likelyParents(Repair.Put child, Map<String, List<Repair.Put>> byKeyValue) {
        List<Repair.Put> parents = new ArrayList<>();
        List<Column> ownKey = keys.columns(child.table());
        for (Column column : child.table().columns()) {
            List<Repair.Put> holders = ownKey.equals(List.of(column))
                    ? List.of()
                    : byKeyValue.getOrDefault(text(child, column), List.of());
            for (Repair.Put other : holders.subList(0, Math.min(holders.size(), MAX_HOLDERS))) {
                List<Column> key = keys.columns(other.table());
                boolean named =
                        key.size() == 1 && column.name().endsWith(key.get(0).name());
                boolean inTime = other.made() != null
                        && madeAt(other)
                                .isBefore(key.size() == 1 ? child.source().position() : madeAt(child));
                if ((named || inTime) && !other.equals(child)) {
                    parents.add(other);
                }
            }
        }
        return parents;
    }

    private static String text(Repair.Put row, Column column) {
        String text = requireNonNullElse(row.value(column).text(), "");
        return requireNonNullElse(column.canonical(text), text);
    }
}

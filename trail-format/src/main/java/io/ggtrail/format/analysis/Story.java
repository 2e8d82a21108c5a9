package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the trail says about the row of one change: before it, after it, and in the end. {@link History} fills it in. */
public final class Story {
    final List<Change> later = new ArrayList<>();
    Row row;

    @Nullable
    Row earlierRow;

    List<Change> earlier = List.of();
    long earlierCount;
    long laterCount;
    KeyState oldKey = KeyState.UNSEEN;
    KeyState newKey = KeyState.UNSEEN;
    KeyState oldKeyAtCheckpoint = KeyState.UNSEEN;
    KeyState newKeyAtCheckpoint = KeyState.UNSEEN;
    KeyState latest = KeyState.UNSEEN;

    @Nullable
    Standing standing;

    @Nullable
    Change firstCopy;

    @Nullable
    Change contradicted;

    /** The change that brought its row to its key, or first showed it there. */
    @Nullable
    Change arrival;

    /** See {@link Finding.DefinitionMismatch}. */
    List<Change> reshapes = List.of();

    /** For a key change: the later change of its transaction by which another row gave up the new key. */
    @Nullable
    Change vacatedBy;

    /** For a change that brings a row to a key: why it is unknown whether another row was there. */
    @Nullable
    Break ambiguity;

    /** The keys that it takes its row from and to, if it carries them. */
    @Nullable
    KeySlot from;

    @Nullable
    KeySlot to;

    @Nullable
    Occupant occupant;

    @Nullable
    Lineage lineage;

    /** The lineage's count when it began to tell this story. */
    long countedTo;

    private final Effect effect;
    private final @Nullable Overlap overlap;

    Story(Change change, Overlaps overlaps) {
        this.row = Row.of(change);
        this.effect = overlaps.effectOf(change);
        this.overlap = overlaps.holding(change);
    }

    /** The run of transactions that were sent again, or late, if the change is in one. */
    public @Nullable Overlap overlap() {
        return overlap;
    }

    public Change change() {
        return row.change();
    }

    public Effect effect() {
        return effect;
    }

    /** The change's row, with missing columns filled where the history allows. */
    public Row row() {
        return row;
    }

    /** The row before an update or a delete. */
    public PriorRow priorRow() {
        return new PriorRow(change(), earlierRow);
    }

    /** False if the change doesn't carry its key, so that there is no history. */
    public boolean isTraced() {
        return lineage != null;
    }

    /** The nearest earlier changes, in trail order. */
    public List<Change> earlier() {
        return earlier;
    }

    public long earlierCount() {
        return earlierCount;
    }

    /** The nearest later changes, in trail order. */
    public List<Change> later() {
        return Collections.unmodifiableList(later);
    }

    public long laterCount() {
        return laterCount;
    }

    /** Just before the change: the key by which it finds its row. */
    public KeyState oldKey() {
        return oldKey;
    }

    /** Just before the change: the key that it leaves its row with. */
    public KeyState newKey() {
        return newKey;
    }

    /** The row's last change, if this change's before image shows other values than that one left. */
    public @Nullable Change contradicted() {
        return contradicted;
    }

    /** The row as the source last had it. */
    public KeyState latest() {
        return latest;
    }
}

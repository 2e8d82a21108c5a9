package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Takes changes back, from the last to the first. Going that way, every change that is not undone stands in the way of
 * the earlier ones to its row. Steps wait in a temporary file, so memory grows only with the keys that are in the way.
 */
final class UndoPlan implements Plan {
    /** Eight megabytes of bits. A key that shares one only costs a step in the spool. */
    private static final int FILTER_BITS = 1 << 26;

    private final Consumer<Step> script;
    private final StepSpool spool;
    private final BitSet selectedKeys = new BitSet();
    private final Map<Long, Position> keysInTheWay = new HashMap<>();
    private final Map<String, Position> tablesInTheWay = new HashMap<>();

    UndoPlan(Consumer<Step> script) {
        this.script = script;
        this.spool = new StepSpool();
    }

    @Override
    public void accept(Step step) {
        boolean keyed = step.reach == Step.Reach.ITS_KEYS;
        if (step.draft != null && keyed) {
            selectedKeys.set(bit(step.oldKey));
            selectedKeys.set(bit(step.newKey));
        }
        if (step.draft != null || !keyed || selectedKeys.get(bit(step.oldKey)) || selectedKeys.get(bit(step.newKey))) {
            spool.add(step);
        }
    }

    private static int bit(long key) {
        return (int) key & (FILTER_BITS - 1);
    }

    @Override
    public void finish() throws IOException {
        spool.forEachBackwards(this::undo);
    }

    private void undo(Step step) {
        boolean keyed = step.reach == Step.Reach.ITS_KEYS;
        if (step.draft != null && keyed) {
            Position onKey = keysInTheWay.getOrDefault(step.newKey, keysInTheWay.get(step.oldKey));
            Position onTable = tablesInTheWay.get(step.table());
            if (onKey != null && (onTable == null || onKey.isBefore(onTable))) {
                step.obstruct(Obstacle.Kind.LATER_CHANGE, onKey);
            } else if (onTable != null) {
                step.obstruct(Obstacle.Kind.LATER_TABLE_CHANGE, onTable);
            }
        }
        // Behind a table's obstacle no key needs one of its own.
        if (step.counts() && !step.runs() && keyed && !tablesInTheWay.containsKey(step.table())) {
            keysInTheWay.put(step.oldKey, step.position());
            keysInTheWay.put(step.newKey, step.position());
        } else if (step.counts() && step.reach == Step.Reach.ANY_ROW) {
            tablesInTheWay.put(step.table(), step.position());
        }
        if (step.draft != null) {
            script.accept(step);
        }
    }

    @Override
    public void close() {
        spool.close();
    }
}

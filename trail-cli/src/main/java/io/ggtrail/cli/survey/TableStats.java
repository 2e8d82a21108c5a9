package io.ggtrail.cli.survey;

import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counts of one table's changes, and the columns that they leave out. */
final class TableStats {
    /** How many changes of one operation there are, and their size. */
    static final class Count {
        long changes;
        long bytes;
    }

    final Map<Operation, Count> counts = new EnumMap<>(Operation.class);
    final Set<String> absentFromUpdates = new LinkedHashSet<>();
    final Set<String> absentFromBeforeImages = new LinkedHashSet<>();
    final Set<String> absentFromDeletes = new LinkedHashSet<>();
    Table table;
    long keyChanges;
    long updatesWithoutBefore;

    /** The transaction that last touched it, so that a transaction lists it once. */
    long lastTransaction = -1;

    private final BitSet updateGaps = new BitSet();
    private final BitSet beforeGaps = new BitSet();
    private final BitSet deleteGaps = new BitSet();

    TableStats(Table table) {
        this.table = table;
    }

    void add(ChangeCursor change, Shortfalls shortfalls) {
        Operation operation = change.operation();
        Count count = count(operation);
        count.changes++;
        count.bytes += change.size();
        if (operation != Operation.UPDATE && operation != Operation.DELETE) {
            return;
        }
        if (change.fault() != null || !table.isDefined()) {
            shortfalls.check(change);
            return;
        }
        Image before = change.before();
        if (before == null || before.size() < table.columns().size()) {
            noteGaps(before, change.after());
        }
        keyChanges += operation == Operation.UPDATE && change.changesKey() ? 1 : 0;
    }

    private Count count(Operation operation) {
        Count count = counts.get(operation);
        if (count == null) {
            count = new Count();
            counts.put(operation, count);
        }
        return count;
    }

    private void noteGaps(@Nullable Image before, @Nullable Image after) {
        updatesWithoutBefore += before == null ? 1 : 0;
        for (Column column : table.columns()) {
            if (before == null || !before.has(column)) {
                (after == null ? deleteGaps : beforeGaps).set(column.index());
                if (after != null && !after.has(column)) {
                    updateGaps.set(column.index());
                }
            }
        }
    }

    /** Takes in the counts for a later stretch, whose definition may be another. */
    void addAll(TableStats later) {
        later.counts.forEach((operation, more) -> {
            count(operation).changes += more.changes;
            count(operation).bytes += more.bytes;
        });
        keyChanges += later.keyChanges;
        updatesWithoutBefore += later.updatesWithoutBefore;
        table = later.table.isDefined() ? later.table : table;
        later.name(later.updateGaps, absentFromUpdates);
        later.name(later.beforeGaps, absentFromBeforeImages);
        later.name(later.deleteGaps, absentFromDeletes);
    }

    private void name(BitSet columns, Set<String> names) {
        for (int index = columns.nextSetBit(0); index >= 0; index = columns.nextSetBit(index + 1)) {
            names.add(table.columns().get(index).name());
        }
    }
}

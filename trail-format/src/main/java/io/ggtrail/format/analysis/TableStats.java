package io.ggtrail.format.analysis;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counts of one table's changes, and the columns that they leave out. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would need an object for each count.
public final class TableStats {
    private static final int OPERATIONS = Operation.values().length;

    private final Set<String> absentFromUpdates = new LinkedHashSet<>();
    private final Set<String> absentFromBeforeImages = new LinkedHashSet<>();
    private final Set<String> absentFromDeletes = new LinkedHashSet<>();
    private Table table;
    private long keyChanges;
    private long updatesWithoutBefore;
    private final long[] changes = new long[OPERATIONS];
    private final long[] bytes = new long[OPERATIONS];

    TableStats(Table table) {
        this.table = table;
    }

    /** Its latest definition. */
    public Table table() {
        return table;
    }

    public long keyChanges() {
        return keyChanges;
    }

    public long updatesWithoutBefore() {
        return updatesWithoutBefore;
    }

    /** The columns that some update has in neither image. */
    public List<String> absentFromUpdates() {
        return List.copyOf(absentFromUpdates);
    }

    public List<String> absentFromBeforeImages() {
        return List.copyOf(absentFromBeforeImages);
    }

    public List<String> absentFromDeletes() {
        return List.copyOf(absentFromDeletes);
    }

    public long changes() {
        return Arrays.stream(changes).sum();
    }

    public long changes(Operation operation) {
        return changes[operation.ordinal()];
    }

    public long bytes(Operation operation) {
        return bytes[operation.ordinal()];
    }

    /** Takes in the counts for a later stretch, whose definition may be another. */
    void addAll(Part later) {
        for (int operation = 0; operation < OPERATIONS; operation++) {
            changes[operation] += later.changes[operation];
            bytes[operation] += later.bytes[operation];
        }
        keyChanges += later.keyChanges;
        updatesWithoutBefore += later.updatesWithoutBefore;
        table = later.table.isDefined() ? later.table : table;
        if (later.gaps != null) {
            later.name(later.gaps.inUpdates, absentFromUpdates);
            later.name(later.gaps.inBeforeImages, absentFromBeforeImages);
            later.name(later.gaps.inDeletes, absentFromDeletes);
        }
    }

    private record Gaps(BitSet inUpdates, BitSet inBeforeImages, BitSet inDeletes) {}

    /** The counts under one definition in one stretch. Small, since a stretch may have thousands. */
    static final class Part {
        final Table table;

        /** The transaction that last touched it, so that a transaction lists it once. */
        long lastTransaction = -1;

        /** None if the table may have no key. */
        final Column[] key;

        /** Its place among the tables of its stretch. */
        int number;

        /** Whether a change of it was selected. */
        boolean listed;

        private final long[] changes = new long[OPERATIONS];
        private final long[] bytes = new long[OPERATIONS];
        private long keyChanges;
        private long updatesWithoutBefore;
        private @Nullable Gaps gaps;

        /** The patterns of absent columns that the decoder was given. */
        private @Nullable LongMap patterns;

        Part(Table table) {
            this.table = table;
            this.key =
                    table.isDefined() && table.hasRealKey() ? table.keyColumns().toArray(new Column[0]) : new Column[0];
        }

        void count(Operation operation, long size) {
            changes[operation.ordinal()]++;
            bytes[operation.ordinal()] += size;
        }

        /** Does what {@link #examine} would, unless the change may change its key or lack columns in a new way. */
        boolean skim(PlainChange change) {
            Operation operation = change.operation();
            return (operation != Operation.UPDATE && operation != Operation.DELETE)
                    || change.isWholeAndKeepsKey()
                    || skimUnusual(change, operation);
        }

        private boolean skimUnusual(PlainChange change, Operation operation) {
            long pattern = change.columnPattern();
            if (pattern == 0
                    || KeyPrints.mayDiffer(change, table.keyColumns())
                    || (pattern != PlainChange.WHOLE_BEFORE_IMAGE && isNew(pattern))) {
                return false;
            }
            boolean bare = !change.hasBeforeImage();
            // An empty before image is not the same as none, and only the decoder tells them apart.
            if (bare && (operation == Operation.DELETE || change.firstRba() != change.rba())) {
                return false;
            }
            updatesWithoutBefore += bare ? 1 : 0;
            return true;
        }

        private boolean isNew(long pattern) {
            if (patterns == null) {
                patterns = new LongMap();
            }
            boolean known = patterns.contains(pattern);
            patterns.put(pattern, 0);
            return !known;
        }

        void examine(ChangeCursor change, Tally unreadable) {
            Operation operation = change.operation();
            if (operation != Operation.UPDATE && operation != Operation.DELETE) {
                return;
            }
            if (change.fault() != null || !table.isDefined()) {
                unreadable.add(change);
                return;
            }
            Image before = change.before();
            if (before == null || before.size() < table.columns().size()) {
                noteGaps(before, change.after());
            }
            keyChanges += operation == Operation.UPDATE && change.changesKey() ? 1 : 0;
        }

        private void noteGaps(@Nullable Image before, @Nullable Image after) {
            if (gaps == null) {
                gaps = new Gaps(new BitSet(), new BitSet(), new BitSet());
            }
            updatesWithoutBefore += before == null ? 1 : 0;
            for (Column column : table.columns()) {
                if (before == null || !before.has(column)) {
                    (after == null ? gaps.inDeletes : gaps.inBeforeImages).set(column.index());
                    if (after != null && !after.has(column)) {
                        gaps.inUpdates.set(column.index());
                    }
                }
            }
        }

        private void name(BitSet columns, Set<String> names) {
            for (int index = columns.nextSetBit(0); index >= 0; index = columns.nextSetBit(index + 1)) {
                names.add(table.columns().get(index).name());
            }
        }
    }
}

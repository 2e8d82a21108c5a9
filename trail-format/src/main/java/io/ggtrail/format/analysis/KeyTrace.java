package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The evidence on one key at a moment: what earlier changes left, and what later ones found. */
final class KeyTrace {
    private static final int MOST_LATER_ROWS = 10_000;

    /** A change that has the key, as its old one or as its new one. */
    final Change sample;

    final boolean isOldKey;
    final boolean touched;

    /** What the changes up to the moment left. */
    KeyState then;

    /** The first later change to the row that held the key, if nothing unseen lies before it. */
    @Nullable
    Change found;

    /** The first later change, if it brings a row to the key and nothing unseen lies before it. */
    @Nullable
    Story arrival;

    @Nullable
    Change next;

    /** The row that gave the key up for another, if that is the key's last change before the moment. */
    @Nullable
    Occupant leaver;

    /** The key that that row had at the moment. */
    @Nullable
    KeyTrace movedTo;

    /** What keeps later changes from telling anything. */
    @Nullable
    Break laterDoubt;

    /** A change that belongs before the moment and was sent after it, so that nothing is known. */
    @Nullable
    Break late;

    private final List<Row> laterRows = new ArrayList<>(0);
    private boolean laterVacant;

    /** By column, the old values that later changes show. A column that one overwrote unseen is {@code UNKNOWN}. */
    private RowState.@Nullable Cell[] oldValues = {};

    KeyTrace(Change sample, boolean isOldKey, boolean touched, KeyState then) {
        this.sample = sample;
        this.isOldKey = isOldKey;
        this.touched = touched;
        this.then = then;
    }

    /** Null stands for no row. */
    void addLater(@Nullable Row row) {
        laterVacant |= row == null;
        if (row != null && laterRows.size() <= MOST_LATER_ROWS) {
            laterRows.add(row);
        }
    }

    /** Takes the next change to the row that held the key. */
    void learnFrom(Change change, Table table) {
        oldValues = oldValues.length > 0
                ? oldValues
                : new RowState.Cell[table.columns().size()];
        for (int index = 0;
                index < Math.min(oldValues.length, change.table().columns().size());
                index++) {
            Column column = change.table().columns().get(index);
            Value old = oldValues[index] == null ? change.priorValue(column) : Value.MISSING;
            if (old.isKnown()) {
                oldValues[index] = new RowState.Cell(old, RowState.Origin.LATER_CHANGE, change.position());
            } else if (oldValues[index] == null && (change.changes(column) || change.mayBeLob(column))) {
                oldValues[index] = RowState.Cell.UNKNOWN;
            }
        }
    }

    /** {@code rowHolds} says whether the columns of the last change are still those of {@code table}. */
    RowState conclude(
            Table table,
            List<Column> keyColumns,
            boolean rowHolds,
            boolean emptiedLater,
            @Nullable RowState successor) {
        Boolean byEarlier = (then.last() == null || then.doubt() != null) ? null : Boolean.valueOf(then.held());
        Boolean byLater = found != null ? Boolean.TRUE : showsVacancy() ? Boolean.FALSE : null;
        boolean conflict = byEarlier != null && byLater != null && !byEarlier.equals(byLater);
        Boolean exists = (conflict || late != null) ? null : byEarlier != null ? byEarlier : byLater;
        Row row = byEarlier != null && rowHolds ? then.row() : null;
        boolean contradicted = Boolean.TRUE.equals(exists)
                && row != null
                && oldValues.length > 0
                && table.columns().stream().anyMatch(column -> disagree(column, earlier(row, column), later(column)));
        Map<Column, Value> key =
                keyColumns.size() == 1 ? Map.of(keyColumns.get(0), keyValue(keyColumns.get(0))) : key(keyColumns);
        List<RowState.Cell> cells = new ArrayList<>();
        for (Column column : Boolean.TRUE.equals(exists) ? table.columns() : List.<Column>of()) {
            cells.add(cell(column, earlier(row, column), contradicted));
        }
        boolean lacks = exists == null || (lacksAny(cells) && lacksAny(withKey(cells, key, table)));
        Break doubt = late != null
                ? late
                : then.doubt() != null && (then.last() != null || laterDoubt == null) ? then.doubt() : laterDoubt;
        return new RowState(
                table,
                key,
                exists,
                cells,
                then.last(),
                next,
                lacks ? doubt : null,
                conflict || contradicted,
                touched,
                new RowState.Later(laterRows, laterVacant || emptiedLater, laterRows.size() <= MOST_LATER_ROWS),
                successor);
    }

    private Map<Column, Value> key(List<Column> columns) {
        Map<Column, Value> key = new LinkedHashMap<>();
        columns.forEach(column -> key.put(column, keyValue(column)));
        return key;
    }

    private Value keyValue(Column column) {
        return isOldKey ? sample.lookupValue(column) : sample.value(column);
    }

    private static boolean lacksAny(List<RowState.Cell> cells) {
        for (RowState.Cell cell : cells) {
            if (!cell.value().isKnown()) {
                return true;
            }
        }
        return false;
    }

    /** A row that exists has its key, whatever else is not known of it. */
    private List<RowState.Cell> withKey(List<RowState.Cell> cells, Map<Column, Value> key, Table table) {
        key.forEach((column, value) -> {
            Column own = table.column(column.name());
            if (own != null && !cells.get(own.index()).value().isKnown()) {
                cells.set(own.index(), new RowState.Cell(value, RowState.Origin.LAST_CHANGE, sample.position()));
            }
        });
        return cells;
    }

    /** A key change may have reached the key before its row left it, and then that row's own change tells. */
    private boolean showsVacancy() {
        return arrival != null
                && arrival.ambiguity == null
                && (arrival.change().operation() == Operation.INSERT || (arrival.vacatedBy == null && !then.held()));
    }

    private RowState.Cell cell(Column column, RowState.Cell earlier, boolean contradicted) {
        RowState.Cell later = later(column);
        if (contradicted) {
            return earlier.value().isKnown() && later.value().isKnown() && !disagree(column, earlier, later)
                    ? earlier
                    : RowState.Cell.UNKNOWN;
        }
        return earlier.origin() != RowState.Origin.LAST_CHANGE && later.value().isKnown() ? later : earlier;
    }

    private static RowState.Cell earlier(@Nullable Row row, Column column) {
        Column own = row == null ? null : row.ownOf(column);
        if (row == null || own == null) {
            return RowState.Cell.UNKNOWN;
        }
        Value value = row.value(own);
        Change older = row.lastSeen().get(own);
        return !value.isKnown()
                ? new RowState.Cell(value, RowState.Origin.UNKNOWN, null)
                : older == null
                        ? new RowState.Cell(
                                value, RowState.Origin.LAST_CHANGE, row.change().position())
                        : new RowState.Cell(value, RowState.Origin.LAST_SEEN, older.position());
    }

    private RowState.Cell later(Column column) {
        return column.index() < oldValues.length
                ? requireNonNullElse(oldValues[column.index()], RowState.Cell.UNKNOWN)
                : RowState.Cell.UNKNOWN;
    }

    private static boolean disagree(Column column, RowState.Cell one, RowState.Cell other) {
        return one.value().isKnown()
                && other.value().isKnown()
                && !column.isEqual(one.value().text(), other.value().text());
    }
}

package io.ggtrail.cli.sql;

import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The SQL that repeats a change to a row, and the SQL that takes it back. */
final class Statements {
    private final RowKeys keys;
    private final Session session;

    Statements(RowKeys keys, Session session) {
        this.keys = keys;
        this.session = session;
    }

    String redo(ChangeView change) throws Unwritable {
        Table table = change.table();
        Sql sql = sqlFor(change);
        return switch (change.operation()) {
            case INSERT -> sql.insert(change::value);
            case UPDATE -> update(sql, change, change::value, rowFound(change));
            case DELETE -> sql.delete(rowFound(change));
            default -> {
                if (!keys.isUnique(table)) {
                    throw new Unwritable(
                            "an upsert needs a key, and this table may have none; --key-columns names one");
                }
                yield sql.merge(keys.columns(table), change::value);
            }
        };
    }

    /** {@code old} gives the row before the change. The statement does nothing unless the row is as the change left it. */
    String undo(ChangeView change, Function<Column, Value> old) throws Unwritable {
        Table table = change.table();
        Sql sql = sqlFor(change);
        session.requireZoneFor(table, old);
        if (change.operation() != Operation.DELETE && !keys.isUnique(table)) {
            requireWholeRow(change);
        }
        return switch (change.operation()) {
            case INSERT -> sql.delete(condition(table, change::value, true));
            case UPDATE -> update(sql, change, old, condition(table, change::value, true));
            case DELETE -> keys.isUnique(table) ? sql.insertIfAbsent(keys.columns(table), old) : sql.insert(old);
            default -> throw new Unwritable("the trail does not hold what was there before it");
        };
    }

    /** A twin that differs only in a column that is not logged would do as well for the statement. */
    private static void requireWholeRow(ChangeView change) throws Unwritable {
        for (Column column : change.table().columns()) {
            if (!change.value(column).isKnown()) {
                throw new Unwritable("this table may have no key, and without " + column.name()
                        + " its row can't be told from a twin; --key-columns names a key");
            }
        }
    }

    private Sql sqlFor(ChangeView change) throws Unwritable {
        if (keys.distrustsKeyOf(change)) {
            throw new Unwritable("its key has a NULL and no before image, so the key may not have been logged");
        }
        session.requireZoneFor(change.table(), change::value);
        return Sql.of(change.table());
    }

    private static String update(Sql sql, ChangeView change, Function<Column, Value> to, String condition)
            throws Unwritable {
        if (change.lobs() != null) {
            throw new Unwritable("it has LOB fragments, whose layout is not published");
        }
        List<Column> changed = change.changedColumns();
        return changed.isEmpty() ? Sql.comment("no column changes") : sql.update(changed, to, condition);
    }

    /** Rows of a table without a key may differ in their long columns alone. */
    private String rowFound(ChangeView change) throws Unwritable {
        boolean unique = keys.isUnique(change.table());
        return condition(
                change.table(),
                column -> unique || column.isKey() ? change.lookupValue(column) : change.priorValue(column),
                !unique);
    }

    /** On the key, and with {@code wholeRow} on every other column that is known. */
    private String condition(Table table, Function<Column, Value> values, boolean wholeRow) throws Unwritable {
        List<Column> key = keys.columns(table);
        if (!wholeRow) {
            return Sql.condition(key, values);
        }
        List<Column> tested = new ArrayList<>(key);
        Value[] row = new Value[table.columns().size()];
        for (Column column : table.columns()) {
            row[column.index()] = values.apply(column);
            if (row[column.index()].isKnown() && !key.contains(column)) {
                tested.add(column);
            }
        }
        return Sql.condition(tested, column -> row[column.index()]);
    }
}

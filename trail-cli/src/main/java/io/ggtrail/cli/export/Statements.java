package io.ggtrail.cli.export;

import io.ggtrail.cli.output.Sql;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The SQL that repeats a change, and the SQL that takes it back. */
final class Statements {
    private Statements() {}

    static String redo(ChangeView change) throws Sql.Unwritable {
        Table table = change.table();
        return switch (change.operation()) {
            case INSERT -> Sql.insert(table.name(), table.columns(), change::value);
            case UPSERT -> Sql.merge(table.name(), table.columns(), table.identifyingColumns(), change::value);
            case UPDATE -> update(change, change::value, change::oldValue);
            case DELETE -> Sql.delete(table.name(), oneRow(table, change::value));
            case TRUNCATE -> "TRUNCATE TABLE " + Sql.table(table.name()) + ";\n";
            case DDL ->
                throw new Sql.Unwritable(
                        "DDL is not replayed, since how the trail escapes it is unconfirmed: " + change.ddl());
        };
    }

    static String undo(ChangeView change) throws Sql.Unwritable {
        Table table = change.table();
        return switch (change.operation()) {
            case INSERT -> Sql.delete(table.name(), oneRow(table, change::value));
            case UPDATE -> update(change, change::oldValue, change::value);
            case DELETE -> Sql.insert(table.name(), table.columns(), change::value);
            case UPSERT, TRUNCATE, DDL -> throw new Sql.Unwritable("the trail does not hold what was there before it");
        };
    }

    private static String update(ChangeView change, Function<Column, Value> to, Function<Column, Value> from)
            throws Sql.Unwritable {
        if (change.lobs() != null) {
            throw new Sql.Unwritable("it has LOB fragments, whose layout is not published");
        }
        List<Column> changed = new ArrayList<>(change.table().columns());
        changed.removeIf(column -> !change.changes(column));
        return changed.isEmpty()
                ? Sql.comment("no column changes")
                : Sql.update(change.table().name(), changed, to, oneRow(change.table(), from));
    }

    /** Without a real key, equal rows may exist, and the change concerned one of them. */
    private static String oneRow(Table table, Function<Column, Value> values) throws Sql.Unwritable {
        return Sql.condition(table.identifyingColumns(), values) + (table.hasRealKey() ? "" : " AND ROWNUM = 1");
    }
}

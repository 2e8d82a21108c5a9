package io.ggtrail.cli.sql;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements for one table that do nothing unless its row is as it was seen. Values are text, and null is NULL. */
public interface GuardedSql {
    /** Inserts the row unless one has its key. */
    String insert(Map<Column, @Nullable String> row, Map<Column, @Nullable String> key) throws Unwritable;

    String update(Map<Column, @Nullable String> set, Map<Column, @Nullable String> seen) throws Unwritable;

    String delete(Map<Column, @Nullable String> seen) throws Unwritable;

    /** In Oracle's SQL, for a table with that qualified name. */
    static GuardedSql oracle(String table) {
        return new GuardedSql() {
            @Override
            public String insert(Map<Column, @Nullable String> row, Map<Column, @Nullable String> key)
                    throws Unwritable {
                return new Sql(table, List.copyOf(row.keySet())).insertIfAbsent(List.copyOf(key.keySet()), values(row));
            }

            @Override
            public String update(Map<Column, @Nullable String> set, Map<Column, @Nullable String> seen)
                    throws Unwritable {
                return new Sql(table, List.of()).update(List.copyOf(set.keySet()), values(set), condition(seen));
            }

            @Override
            public String delete(Map<Column, @Nullable String> seen) throws Unwritable {
                return new Sql(table, List.of()).delete(condition(seen));
            }
        };
    }

    private static String condition(Map<Column, @Nullable String> seen) throws Unwritable {
        return Sql.condition(List.copyOf(seen.keySet()), values(seen));
    }

    private static Function<Column, Value> values(Map<Column, @Nullable String> texts) {
        return column -> texts.get(column) == null
                ? Value.NULL
                : new Value(Value.Status.PRESENT, Value.Type.TEXT, texts.get(column), null);
    }
}

package io.ggtrail.cli;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The keys that a Replicat uses in place of the trail's. */
final class KeyOptions {
    private final List<String> choices = new ArrayList<>();

    void declare(Options options) {
        options.texts(
                "--key-columns",
                "TABLE=A,B",
                choices::add,
                "The columns that identify a table's rows, as in KEYCOLS; repeatable.");
    }

    RowKeys keys() {
        return new RowKeys(choices.stream()
                .map(typed -> new RowKeys.Choice(tables(typed), table -> columns(typed, table)))
                .toList());
    }

    private static TableName tables(String typed) {
        int equals = typed.indexOf('=');
        if (equals <= 0 || equals == typed.length() - 1) {
            throw new TrailException("--key-columns takes TABLE=A,B, not '" + typed + "'");
        }
        return TableName.pattern(typed.substring(0, equals));
    }

    private static List<Column> columns(String typed, Table table) {
        List<Column> columns = new ArrayList<>();
        for (String name : typed.substring(typed.indexOf('=') + 1).split(",", -1)) {
            Column column = table.column(name.strip());
            if (column == null) {
                throw new TrailException("--key-columns " + typed + ": " + table + " has no column " + name
                        + Suggestions.nearest(
                                name, table.columns().stream().map(Column::name).toList()));
            }
            columns.add(column);
        }
        return List.copyOf(columns);
    }

    /** After the trail was read, refuses a choice for a table that it doesn't have, which would silently do nothing. */
    void requireTablesIn(Trail trail) {
        for (String typed : choices) {
            Set<String> known = trail.tables().columnNames().keySet();
            TableName pattern = tables(typed);
            if (known.stream().noneMatch(pattern::matches)) {
                throw new TrailException("--key-columns " + typed + ": no such table in the trail"
                        + Suggestions.nearest(pattern.toString(), known));
            }
        }
    }
}

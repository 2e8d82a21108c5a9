package io.ggtrail.cli.compare;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns that the user leaves out of a comparison, each typed as {@code TABLE.COLUMN} or as a column of any table. */
public final class IgnoredColumns {
    private final List<TableName> patterns;

    public IgnoredColumns(List<String> typed) {
        this.patterns = typed.stream().map(TableName::pattern).toList();
    }

    Set<Column> of(Table table, List<Column> key) {
        Set<Column> ignored = table.columns().stream()
                .filter(column ->
                        patterns.stream().anyMatch(pattern -> pattern.matches(nameOf(table.name(), column.name()))))
                .collect(Collectors.toSet());
        key.stream().filter(ignored::contains).findFirst().ifPresent(column -> {
            throw new TrailException("--ignore-column cannot leave out " + table + "." + column
                    + ", by which rows are found; --key-columns names another key");
        });
        return ignored;
    }

    private static String nameOf(String table, String column) {
        return table + ".\"" + column + "\"";
    }

    /** Refuses one that is no column of these tables, which would silently do nothing. */
    public void requireUseIn(Map<String, Set<String>> tables) {
        for (TableName pattern : patterns) {
            if (tables.entrySet().stream()
                    .noneMatch(table -> table.getValue().stream()
                            .anyMatch(column -> pattern.matches(nameOf(table.getKey(), column))))) {
                List<String> names = tables.entrySet().stream()
                        .flatMap(table -> table.getValue().stream().map(column -> table.getKey() + "." + column))
                        .toList();
                throw new TrailException("--ignore-column " + pattern + ": no such column in the trail"
                        + Suggestions.nearest(pattern.toString(), names));
            }
        }
    }
}

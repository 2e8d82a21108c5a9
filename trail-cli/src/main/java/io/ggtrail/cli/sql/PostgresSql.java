package io.ggtrail.cli.sql;

import io.ggtrail.format.table.Column;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's statements. Every value is a quoted literal in plain ASCII, which takes the type of its column. */
public final class PostgresSql implements GuardedSql {
    private final String table;

    public PostgresSql(String table) {
        this.table = table;
    }

    @Override
    public String insert(Map<Column, @Nullable String> row, Map<Column, @Nullable String> key) throws Unwritable {
        return "INSERT INTO " + Sql.table(table) + " ("
                + Sql.list(List.copyOf(row.keySet()), ", ", column -> Sql.identifier(column.name()))
                + ") OVERRIDING SYSTEM VALUE\n  SELECT "
                + Sql.list(List.copyOf(row.keySet()), ", ", column -> literal(column, row.get(column)))
                + "\n  WHERE NOT EXISTS (SELECT 1 FROM " + Sql.table(table) + " WHERE " + condition(key) + ");\n";
    }

    @Override
    public String update(Map<Column, @Nullable String> set, Map<Column, @Nullable String> seen) throws Unwritable {
        return "UPDATE " + Sql.table(table) + " SET "
                + Sql.list(
                        List.copyOf(set.keySet()),
                        ", ",
                        column -> Sql.identifier(column.name()) + " = " + literal(column, set.get(column)))
                + " WHERE " + condition(seen) + ";\n";
    }

    @Override
    public String delete(Map<Column, @Nullable String> seen) throws Unwritable {
        return "DELETE FROM " + Sql.table(table) + " WHERE " + condition(seen) + ";\n";
    }

    private static String condition(Map<Column, @Nullable String> seen) throws Unwritable {
        return Sql.list(List.copyOf(seen.keySet()), " AND ", column -> test(column, seen.get(column)));
    }

    /** Neither a trail from Oracle nor an export tells empty text from NULL. */
    private static String test(Column column, @Nullable String value) throws Unwritable {
        String name = Sql.identifier(column.name());
        if (value != null) {
            return name + " = " + literal(column, value);
        }
        return column.kind().isText() ? "COALESCE(CAST(" + name + " AS TEXT), '') = ''" : name + " IS NULL";
    }

    /** With a backslash it is an escape string, which reads the same under every setting. */
    private static String literal(Column column, @Nullable String value) throws Unwritable {
        if (value == null) {
            return "NULL";
        } else if (value.indexOf('\0') >= 0) {
            throw new Unwritable(column.name() + " holds the character 0, which PostgreSQL cannot store");
        }
        StringBuilder text = new StringBuilder();
        (column.kind() == Column.Kind.BINARY ? "\\x" + value : value)
                .codePoints()
                .forEach(next -> {
                    if (next >= ' ' && next <= '~') {
                        text.append(
                                next == '\'' || next == '\\'
                                        ? Character.toString(next).repeat(2)
                                        : Character.toString(next));
                    } else {
                        text.append(
                                Character.isBmpCodePoint(next)
                                        ? "\\u" + HexFormat.of().toHexDigits((char) next)
                                        : "\\U" + HexFormat.of().toHexDigits(next));
                    }
                });
        return (text.indexOf("\\") >= 0 ? "E'" : "'") + text + "'";
    }
}

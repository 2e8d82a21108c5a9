package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Oracle statements in which any value stays a value, in SQL*Plus too. */
public final class Sql {
    /** At four bytes a character, well inside SQL*Plus's line of 2,499. */
    private static final int LINE = 250;

    private Sql() {}

    /** A statement would need a guess, or a name or value that cannot be quoted safely. */
    public static final class Unwritable extends Exception {
        private static final long serialVersionUID = 1L;

        public Unwritable(String reason) {
            super(reason, null, false, false);
        }
    }

    public static String insert(String table, List<Column> columns, Function<Column, Value> values) throws Unwritable {
        return "INSERT INTO " + table(table) + " (" + names(columns) + ") VALUES (" + literals(columns, values)
                + ");\n";
    }

    /** Inserts the row unless one with its key is there. */
    public static String insertIfAbsent(
            String table, List<Column> columns, List<Column> key, Function<Column, Value> values) throws Unwritable {
        return "INSERT INTO " + table(table) + " (" + names(columns) + ")\n  SELECT " + literals(columns, values)
                + " FROM DUAL\n  WHERE NOT EXISTS (SELECT 1 FROM " + table(table) + " WHERE " + condition(key, values)
                + ");\n";
    }

    public static String merge(String table, List<Column> columns, List<Column> key, Function<Column, Value> values)
            throws Unwritable {
        List<Column> others =
                columns.stream().filter(column -> !key.contains(column)).toList();
        return "MERGE INTO " + table(table) + " USING (SELECT 1 AS ONE$ FROM DUAL) ON (" + condition(key, values) + ")"
                + (others.isEmpty() ? "" : "\n  WHEN MATCHED THEN UPDATE SET " + assignments(others, values))
                + "\n  WHEN NOT MATCHED THEN INSERT (" + names(columns) + ") VALUES (" + literals(columns, values)
                + ");\n";
    }

    public static String update(String table, List<Column> columns, Function<Column, Value> values, String condition)
            throws Unwritable {
        return "UPDATE " + table(table) + " SET " + assignments(columns, values) + " WHERE " + condition + ";\n";
    }

    public static String delete(String table, String condition) throws Unwritable {
        return "DELETE FROM " + table(table) + " WHERE " + condition + ";\n";
    }

    public static String condition(List<Column> columns, Function<Column, Value> values) throws Unwritable {
        return list(columns, " AND ", column -> {
            Value value = values.apply(column);
            return identifier(column.name())
                    + (value.status() == Value.Status.NULL ? " IS NULL" : " = " + literal(column, value));
        });
    }

    /** One line of comment, whatever the text holds. */
    public static String comment(String text) {
        String safe = Printable.of(text).replace("&", "\\x26");
        return "-- " + (safe.length() > 2 * LINE ? safe.substring(0, 2 * LINE) + "..." : safe)
                + (safe.endsWith("-") || safe.endsWith(";") ? " ." : "") + "\n";
    }

    /** A statement of this class's making, switched off. */
    public static String commentedOut(String statement) {
        return statement.lines().map(line -> "-- " + line + "\n").collect(joining());
    }

    /** A table's name from an exception row. One with no capital was typed without quotes, so Oracle folds it. */
    public static String asTyped(String name) {
        return name.contains("\"") || !name.equals(name.toLowerCase(Locale.ROOT))
                ? name
                : name.toUpperCase(Locale.ROOT);
    }

    /** The owner and the name; a container's name has no place in SQL. */
    public static String table(String name) throws Unwritable {
        List<String> parts = TableName.parts(name);
        int last = parts.size() - 1;
        return (last > 0 ? identifier(parts.get(last - 1)) + "." : "") + identifier(parts.get(last));
    }

    private static String identifier(String name) throws Unwritable {
        boolean safe = !name.isEmpty() && name.length() <= LINE;
        for (int at = 0; safe && at < name.length(); at++) {
            safe = name.charAt(at) != '"' && name.charAt(at) != '&' && !Printable.isControl(name.charAt(at));
        }
        if (!safe) {
            throw new Unwritable("the name '" + name + "' cannot be quoted safely");
        }
        return '"' + name + '"';
    }

    private static String literal(Column column, Value value) throws Unwritable {
        String text = value.text();
        if (!value.isKnown()) {
            throw new Unwritable(column.name() + " is "
                    + requireNonNullElse(
                            value.reason(), value.status() == Value.Status.MISSING ? "missing" : "possibly a LOB"));
        }
        if (text == null) {
            return "NULL";
        }
        if (column.kind().isNumeric()) {
            if (!Character.isDigit(text.charAt(text.length() - 1)) && column.canonical(text) == null) {
                throw new Unwritable(column.name() + " is " + text + ", which has no literal");
            }
            return text.strip();
        }
        if (column.kind() == Column.Kind.DATE_TIME
                && text.charAt(4) == '-'
                && text.length() < LINE
                && text.indexOf('\'') < 0
                && text.indexOf('&') < 0) {
            return (text.length() > "2022-12-22".length() ? "TIMESTAMP '" : "DATE '") + text + "'";
        }
        return column.kind() == Column.Kind.BINARY ? "HEXTORAW(" + string(text) + ")" : string(text);
    }

    /** SQL*Plus acts on an ampersand and on what a line holds, even inside quotes; so those go through CHR. */
    public static String string(String text) {
        StringBuilder sql = new StringBuilder(text.length() + 2).append('\'');
        int lineStart = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (sql.length() - lineStart > LINE && !Character.isLowSurrogate(next)) {
                lineStart = sql.append("' ||\n  '").length();
            }
            if (next == '&' || next < ' ' || next == 0x7f) {
                sql.append("' || CHR(").append((int) next).append(") || '");
            } else if (Printable.isControl(next)) {
                sql.append("' || UNISTR('\\")
                        .append(HexFormat.of().toHexDigits(next))
                        .append("') || '");
            } else if (next == '\'') {
                sql.append("''");
            } else {
                sql.append(next);
            }
        }
        return sql.append('\'').toString();
    }

    private static String names(List<Column> columns) throws Unwritable {
        return list(columns, ", ", column -> identifier(column.name()));
    }

    private static String literals(List<Column> columns, Function<Column, Value> values) throws Unwritable {
        return list(columns, ", ", column -> literal(column, values.apply(column)));
    }

    private static String assignments(List<Column> columns, Function<Column, Value> values) throws Unwritable {
        return list(columns, ", ", column -> identifier(column.name()) + " = " + literal(column, values.apply(column)));
    }

    private interface Part {
        String of(Column column) throws Unwritable;
    }

    private static String list(List<Column> columns, String separator, Part part) throws Unwritable {
        if (columns.isEmpty()) {
            throw new Unwritable("the record has no columns for it");
        }
        StringBuilder sql = new StringBuilder();
        int lineStart = 0;
        for (Column column : columns) {
            String next = part.of(column);
            if (!sql.isEmpty() && sql.length() - lineStart + next.length() > LINE) {
                lineStart = sql.append(separator.stripTrailing()).append("\n  ").length();
            } else if (!sql.isEmpty()) {
                sql.append(separator);
            }
            sql.append(next);
        }
        return sql.toString();
    }
}

package io.ggtrail.cli.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.TableCache;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Tables;
import io.ggtrail.format.table.Value;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Oracle statements for one table. Each touches one row at most, and any value in it stays a value. */
public final class Sql {
    /** What a LOB is searched for at a time. */
    private static final int PIECE = 1000;

    /** Stays empty for a table whose name cannot be quoted. */
    private static final TableCache<AtomicReference<@Nullable Sql>> OF_TABLE =
            new TableCache<>(table -> new AtomicReference<>());

    private static final Map<String, String> QUOTED = new ConcurrentHashMap<>();

    private final String name;
    private final List<Column> columns;

    /** Made when first needed, as only an insert fails on a name that cannot be quoted. A race makes it twice. */
    private @Nullable String names;

    public Sql(String table, List<Column> columns) throws Unwritable {
        this.name = table(table);
        this.columns = columns;
    }

    /** Quotes the table's names once for all its changes. */
    static Sql of(Table table) throws Unwritable {
        AtomicReference<@Nullable Sql> kept = OF_TABLE.get(table);
        Sql sql = kept.get();
        if (sql == null) {
            sql = new Sql(table.name(), table.columns());
            kept.set(sql);
        }
        return sql;
    }

    public String insert(Function<Column, Value> values) throws Unwritable {
        return "INSERT INTO " + name + " (" + names() + ") VALUES (" + literals(values) + ");\n";
    }

    /** Inserts the row unless one with its key is there. */
    public String insertIfAbsent(List<Column> key, Function<Column, Value> values) throws Unwritable {
        return "INSERT INTO " + name + " (" + names() + ")\n  SELECT " + literals(values)
                + " FROM DUAL\n  WHERE NOT EXISTS (SELECT 1 FROM " + name + " WHERE " + condition(key, values) + ");\n";
    }

    String merge(List<Column> key, Function<Column, Value> values) throws Unwritable {
        List<Column> others = columnsBeside(key);
        return "MERGE INTO " + name + " USING (SELECT 1 AS ONE$ FROM DUAL) ON (" + condition(key, values) + ")"
                + (others.isEmpty() ? "" : "\n  WHEN MATCHED THEN UPDATE SET " + assignments(others, values))
                + "\n  WHEN NOT MATCHED THEN INSERT (" + names() + ") VALUES (" + literals(values) + ");\n";
    }

    /** The target's key may not be enforced, and a table without one may hold equal rows: hence the ROWNUM. */
    public String update(List<Column> changed, Function<Column, Value> values, String condition) throws Unwritable {
        return "UPDATE " + name + " SET " + assignments(changed, values) + " WHERE " + condition
                + " AND ROWNUM <= 1;\n";
    }

    public String delete(String condition) {
        return "DELETE FROM " + name + " WHERE " + condition + " AND ROWNUM <= 1;\n";
    }

    String truncate() {
        return "TRUNCATE TABLE " + name + ";\n";
    }

    public List<Column> columnsBeside(List<Column> key) {
        return columns.stream().filter(column -> !key.contains(column)).toList();
    }

    public static String condition(List<Column> tested, Function<Column, Value> values) throws Unwritable {
        return list(tested, " AND ", column -> test(column, values.apply(column)));
    }

    /** Oracle stores empty text as NULL, and compares no LOB with an equals sign. */
    private static String test(Column column, Value value) throws Unwritable {
        String identifier = identifier(column.name());
        String text = requireNonNullElse(value.text(), "");
        if (value.isKnown() && text.isEmpty()) {
            return column.definition().isLong() ? "NVL(LENGTH(" + identifier + "), 0) = 0" : identifier + " IS NULL";
        }
        if (!column.definition().isLong() || column.isKey() || !value.isKnown()) {
            return identifier + " = " + Literals.of(column, value);
        }
        if (!column.kind().isText()) {
            return "DBMS_LOB.COMPARE(" + identifier + ", " + Literals.of(column, value) + ") = 0";
        }
        StringBuilder sql = new StringBuilder("LENGTH(" + identifier + ") = " + text.length());
        for (int from = 0, to; from < text.length(); from = to) {
            to = Math.min(text.length(), from + PIECE);
            to += to < text.length() && Character.isLowSurrogate(text.charAt(to)) ? 1 : 0;
            sql.append(" AND\n  INSTR(" + identifier + ", " + Literals.text(column, text.substring(from, to)) + ", "
                    + (from + 1) + ") = " + (from + 1));
        }
        return sql.toString();
    }

    /** One line of comment in plain ASCII, whatever the text holds. */
    public static String comment(String text) {
        if (text.length() < Literals.LINE
                && Literals.endOfPlain(text, 0, text.length()) == text.length()
                && !text.endsWith("-")
                && !text.endsWith(";")) {
            return "-- " + text + "\n";
        }
        String printable = Printable.of(text);
        int longest = Math.min(printable.length(), 4 * Literals.LINE - "-- ".length());
        int plain = Literals.endOfPlain(printable, 0, longest);
        StringBuilder safe = new StringBuilder(plain + 8).append("-- ").append(printable.substring(0, plain));
        for (int at = plain; at < printable.length() && safe.length() < 4 * Literals.LINE; at++) {
            char next = printable.charAt(at);
            if (next == '&' || next > '~') {
                safe.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(next));
            } else {
                safe.append(next);
            }
        }
        // SQL*Plus joins a line that ends in a dash to the next, and runs its buffer at a semicolon.
        char last = safe.charAt(safe.length() - 1);
        return safe.append(safe.length() >= 4 * Literals.LINE ? "...\n" : last == '-' || last == ';' ? " .\n" : "\n")
                .toString();
    }

    /** A statement of this class's making, switched off. */
    public static String commentedOut(String statement) {
        return statement
                .lines()
                .map(line -> line.startsWith("--") ? line + "\n" : "-- " + line + "\n")
                .collect(joining());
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

    public static String identifier(String name) throws Unwritable {
        String known = QUOTED.get(name);
        if (known != null) {
            return known;
        }
        boolean safe = !name.isEmpty() && name.length() <= Literals.LINE;
        for (int at = 0; safe && at < name.length(); at++) {
            safe = name.charAt(at) != '"' && name.charAt(at) != '&' && !Printable.isControl(name.charAt(at));
        }
        if (!safe) {
            throw new Unwritable("the name '" + name + "' cannot be quoted safely");
        }
        String quoted = '"' + name + '"';
        if (QUOTED.size() < Tables.MAX_TOTAL_COLUMNS) {
            QUOTED.put(name, quoted);
        }
        return quoted;
    }

    private String names() throws Unwritable {
        String quoted = names;
        if (quoted == null) {
            quoted = list(columns, ", ", column -> identifier(column.name()));
            names = quoted;
        }
        return quoted;
    }

    private String literals(Function<Column, Value> values) throws Unwritable {
        return list(columns, ", ", column -> Literals.of(column, values.apply(column)));
    }

    private static String assignments(List<Column> changed, Function<Column, Value> values) throws Unwritable {
        return list(
                changed, ", ", column -> identifier(column.name()) + " = " + Literals.of(column, values.apply(column)));
    }

    interface Part {
        String of(Column column) throws Unwritable;
    }

    static String list(List<Column> listed, String separator, Part part) throws Unwritable {
        if (listed.isEmpty()) {
            throw new Unwritable("the record has no columns for it");
        }
        if (listed.size() == 1) {
            return part.of(listed.get(0));
        }
        StringBuilder sql = new StringBuilder(Literals.LINE);
        int lineStart = 0;
        for (Column column : listed) {
            String next = part.of(column);
            if (!sql.isEmpty() && sql.length() - lineStart + next.length() > Literals.LINE) {
                lineStart = sql.append(separator.stripTrailing()).append("\n  ").length();
            } else if (!sql.isEmpty()) {
                sql.append(separator);
            }
            sql.append(next);
        }
        return sql.toString();
    }
}

package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.replica.Database;
import io.ggtrail.cli.replica.DatabaseTarget;
import io.ggtrail.format.TrailException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads an exceptions table over JDBC. */
public final class ExceptionsDatabase {
    private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\d_$#]*|\"[^\"]+\")";

    /** They say nothing of an exception, may be huge, and need not have a text. The last is Oracle's BFILE. */
    private static final Set<Integer> UNUSED_TYPES =
            Set.of(Types.BLOB, Types.BINARY, Types.LONGVARBINARY, Types.STRUCT, Types.ARRAY, Types.SQLXML, -13);

    private final Supplier<Database> opener;

    public ExceptionsDatabase(Supplier<Database> opener) {
        this.opener = opener;
    }

    public static String queryOf(String table) {
        if (!isTableName(table)) {
            throw new TrailException("'" + table + "' is not a table's name; --query takes a whole SELECT");
        }
        return "SELECT * FROM " + table;
    }

    List<InputRow> read(String typedQuery) {
        String query = typedQuery.strip().replaceFirst(";\\z", "");
        // A second statement could end the read-only transaction.
        if (!query.matches("(?is)\\(*\\s*(SELECT|WITH)\\b.*") || query.contains(";")) {
            throw new TrailException(
                    "--query takes one SELECT, with no semicolon inside it, since the database is only read");
        }
        try (Database database = opener.get()) {
            return database.read(connection -> {
                try (Statement statement = connection.createStatement()) {
                    statement.setFetchSize(1000);
                    statement.setMaxRows(ExceptionsInput.MAX_ROWS + 1);
                    return rows(statement.executeQuery(narrowed(query, statement)));
                }
            });
        }
    }

    /** A query for a whole table, without the columns that are not used. */
    private static String narrowed(String query, Statement statement) throws SQLException {
        String table = query.replaceFirst("^SELECT \\* FROM ", "");
        if (!isTableName(table)) {
            return query;
        }
        try (ResultSet none = statement.executeQuery(query + " WHERE 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            StringJoiner used = new StringJoiner(", ", "SELECT ", " FROM " + table);
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                if (!UNUSED_TYPES.contains(columns.getColumnType(column))) {
                    used.add(DatabaseTarget.quoted(columns.getColumnLabel(column)));
                }
            }
            return used.toString();
        }
    }

    private static boolean isTableName(String name) {
        return name.matches(IDENTIFIER + "(\\." + IDENTIFIER + "){0,2}");
    }

    private static List<InputRow> rows(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<InputRow> rows = new ArrayList<>();
        while (result.next()) {
            Map<String, @Nullable String> fields = new LinkedHashMap<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                if (UNUSED_TYPES.contains(columns.getColumnType(column))) {
                    continue;
                }
                String text = result.getString(column);
                // An exact number may be spelled 3.82E+6 here, with no digit lost.
                boolean exponent =
                        text != null && text.contains("E+") && result.getObject(column) instanceof BigDecimal;
                fields.put(
                        columns.getColumnLabel(column),
                        exponent ? result.getBigDecimal(column).toPlainString() : text);
            }
            rows.add(new InputRow("row " + (rows.size() + 1), fields, null));
        }
        return rows;
    }
}

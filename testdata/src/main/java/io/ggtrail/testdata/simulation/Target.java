package io.ggtrail.testdata.simulation;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database of its own in H2's Oracle mode, which runs scripts as SQL*Plus would. */
public final class Target implements AutoCloseable {
    private static final Pattern SESSION_COMMAND = Pattern.compile("(?m)^(WHENEVER|SET|ALTER SESSION) .*$");

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle";
    private final Connection connection;

    /** An empty one. */
    public Target() throws SQLException {
        connection = DriverManager.getConnection(url, null, System.getenv("GGTRAIL_TARGET_PASSWORD"));
        String functions = OracleFunctions.class.getName();
        execute("CREATE ALIAS UNISTR FOR '" + functions + ".unistr'; CREATE ALIAS TO_CLOB FOR '" + functions
                + ".toClob'; CREATE ALIAS TO_NCLOB FOR '" + functions + ".toClob'");
        connection.setAutoCommit(false);
    }

    /** One with the simulated tables, and these rows. */
    public static Target holding(List<SourceRow> rows) throws SQLException {
        Target target = new Target();
        target.execute("CREATE SCHEMA " + SourceTable.OWNER);
        for (SourceTable table : SourceTable.values()) {
            target.execute("CREATE TABLE " + table.qualifiedName() + " (" + table.ddl + ")");
        }
        for (SourceRow row : rows) {
            target.insert(row);
        }
        target.execute("COMMIT");
        return target;
    }

    /** By which others in this JVM can connect to it, with no user and the password that ggtrail would give. */
    public String url() {
        return url;
    }

    /** Stops at the first error and rolls back. What the script leaves uncommitted is rolled back too. */
    public void runScript(String script) throws SQLException {
        try {
            execute(SESSION_COMMAND.matcher(script).replaceAll(""));
        } finally {
            connection.rollback();
        }
    }

    /** The columns of each row that a query gives. */
    public List<List<@Nullable String>> query(String select) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(select)) {
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The rows of the simulated tables. A database knows no row's identity, so that is 0. */
    public List<SourceRow> rows() throws SQLException {
        List<SourceRow> rows = new ArrayList<>();
        for (SourceTable table : SourceTable.values()) {
            for (List<@Nullable String> cells : query("SELECT * FROM " + table.qualifiedName())) {
                Map<String, @Nullable String> values = new LinkedHashMap<>();
                table.columns.forEach(column -> values.put(column, cells.get(values.size())));
                rows.add(new SourceRow(0, table, values));
            }
        }
        return rows;
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    void insert(SourceRow row) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(row.values().size(), "?"));
        change(
                "INSERT INTO " + row.table().qualifiedName() + " VALUES (" + marks + ")",
                row.values().values());
    }

    /** Returns whether a row had the key. */
    boolean update(SourceRow found, Map<String, @Nullable String> values) throws SQLException {
        String assignments =
                values.keySet().stream().map(column -> column + " = ?").collect(joining(", "));
        return changeOne("UPDATE " + found.table().qualifiedName() + " SET " + assignments, values.values(), found);
    }

    boolean delete(SourceRow found) throws SQLException {
        return changeOne("DELETE FROM " + found.table().qualifiedName(), List.of(), found);
    }

    private boolean changeOne(String start, Collection<@Nullable String> values, SourceRow found) throws SQLException {
        List<String> key = found.table().flagged;
        List<@Nullable String> parameters = new ArrayList<>(values);
        parameters.addAll(found.only(key).values());
        String condition =
                key.stream().map(column -> column + " IS NOT DISTINCT FROM ?").collect(joining(" AND "));
        return change(start + " WHERE " + condition + " FETCH FIRST ROW ONLY", parameters);
    }

    private boolean change(String sql, Collection<@Nullable String> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            int index = 0;
            for (String parameter : parameters) {
                statement.setString(++index, parameter);
            }
            return statement.executeUpdate() > 0;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A target that is read over JDBC. */
public final class DatabaseTarget implements Target {
    private final TableMap map;
    private final @Nullable ZoneId zone;
    private final Database database;
    private final Map<String, Set<String>> tablesBySchema = new HashMap<>();
    private final Set<String> schemas = new HashSet<>();

    public DatabaseTarget(TableMap map, @Nullable ZoneId zone, Database database) {
        this.map = map;
        this.zone = zone;
        this.database = database;
    }

    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quoted(TableMap.Name table) {
        return quoted(requireNonNull(table.schema())) + "." + quoted(table.table());
    }

    @Override
    public TargetTable tableFor(Table source, List<Column> key, @Nullable String stated) throws Incomparable {
        TableMap.Name name = find(map.targetOf(source.name(), stated));
        Map<String, TargetColumn> columns = database.read(connection -> columnsOf(name, connection.getMetaData()));
        List<ColumnPair> pairs = new ArrayList<>();
        for (Column column : source.columns()) {
            TargetColumn own = columns.get(TableMap.spelledIn(columns.keySet(), column.name()));
            if (own != null) {
                pairs.add(new ColumnPair(column, own, null, zone));
            }
        }
        return new DatabaseTable(database, source, key, name, pairs);
    }

    private TableMap.Name find(TableMap.Name wanted) throws Incomparable {
        if (schemas.isEmpty()) {
            database.read(this::forbidHiddenRows);
            schemas.addAll(
                    database.read(connection -> names(connection.getMetaData().getSchemas(), "TABLE_SCHEM")));
        }
        String schema = wanted.schema() == null
                ? database.read(Connection::getSchema)
                : TableMap.spelledIn(schemas, wanted.schema());
        String table = schema == null
                ? null
                : TableMap.spelledIn(tablesBySchema.computeIfAbsent(schema, this::tablesIn), wanted.table());
        if (table == null) {
            throw new Incomparable(
                    "the target has no table " + wanted + " that this user can see; --map names another");
        }
        return new TableMap.Name(schema, table);
    }

    /** A row that a policy hides would pass for absent. PostgreSQL can fail instead. */
    private boolean forbidHiddenRows(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return isPostgres() && statement.execute("SET LOCAL row_security = off");
        }
    }

    private Set<String> tablesIn(String schema) {
        return database.read(connection -> {
            DatabaseMetaData catalog = connection.getMetaData();
            String[] types = {"TABLE", "BASE TABLE", "PARTITIONED TABLE", "FOREIGN TABLE", "VIEW"};
            return names(catalog.getTables(null, literally(schema, catalog), "%", types), "TABLE_NAME");
        });
    }

    private static Set<String> names(ResultSet rows, String column) throws SQLException {
        try (rows) {
            Set<String> names = new TreeSet<>();
            while (rows.next()) {
                names.add(rows.getString(column));
            }
            return names;
        }
    }

    private static Map<String, TargetColumn> columnsOf(TableMap.Name name, DatabaseMetaData catalog)
            throws SQLException {
        try (ResultSet rows = catalog.getColumns(
                null, literally(requireNonNull(name.schema()), catalog), literally(name.table(), catalog), "%")) {
            Map<String, TargetColumn> columns = new HashMap<>();
            while (rows.next()) {
                TargetColumn column = TargetColumn.of(rows);
                if (rows.getInt("DATA_TYPE") == Types.DISTINCT) {
                    column = ofDomain(name, column, catalog.getConnection());
                }
                columns.put(column.name(), column);
            }
            return columns;
        }
    }

    /** Only a result tells all of the type behind a domain. */
    private static TargetColumn ofDomain(TableMap.Name table, TargetColumn column, Connection connection)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(
                        "SELECT " + quoted(column.name()) + " FROM " + quoted(table) + " WHERE 1 = 0")) {
            ResultSetMetaData result = none.getMetaData();
            return TargetColumn.of(
                    column.name(),
                    result.getColumnType(1),
                    result.getColumnTypeName(1),
                    result.getPrecision(1),
                    result.getScale(1),
                    column.nullable(),
                    column.origin());
        }
    }

    /** The catalog takes patterns, as LIKE does. */
    private static String literally(String name, DatabaseMetaData catalog) throws SQLException {
        String escape = catalog.getSearchStringEscape();
        return name.replace(escape, escape + escape).replace("_", escape + "_").replace("%", escape + "%");
    }

    @Override
    public boolean isPostgres() {
        return database.isPostgres();
    }

    @Override
    public void check() {
        database.check();
    }

    @Override
    public void close() {
        database.close();
    }
}

package io.ggtrail.cli.replica;

import static java.util.stream.Collectors.joining;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table whose rows are asked for by their keys, many in one statement. */
final class DatabaseTable extends TargetTable {
    /** The longest list that Oracle takes behind IN. */
    private static final int PARAMETERS = 1000;

    /** Each can double the spellings of a key that are asked for. */
    private static final int MOST_TEXTS_IN_KEY = 16;

    private final Database database;
    private final String quoted;

    DatabaseTable(Database database, Table source, List<Column> key, TableMap.Name name, List<ColumnPair> pairs)
            throws Incomparable {
        super(source, key, name, pairs);
        this.database = database;
        if (key.size() > Integer.SIZE
                || key.stream().filter(column -> column.kind().isText()).count() > MOST_TEXTS_IN_KEY) {
            throw new Incomparable("its key has more than " + Integer.SIZE + " columns, or " + MOST_TEXTS_IN_KEY
                    + " columns of text, which is the limit; --key-columns names another");
        }
        this.quoted = DatabaseTarget.quoted(name);
    }

    @Override
    public List<List<@Nullable String[]>> rows(List<List<@Nullable String>> keys, List<ColumnPair> read)
            throws Incomparable {
        Map<List<@Nullable String>, List<@Nullable String[]>> byKey = new HashMap<>(2 * keys.size());
        List<List<@Nullable String[]>> found = new ArrayList<>(keys.size());
        // NULL equals nothing, so keys are asked for apart by which of their columns have a value.
        Map<Integer, Set<List<Object>>> asked = new HashMap<>();
        for (List<@Nullable String> key : keys) {
            found.add(byKey.computeIfAbsent(normalKey(key), absent -> new ArrayList<>(1)));
            ask(key, new ArrayList<>(key.size()), asked);
        }
        List<ColumnPair> selected =
                Stream.concat(key().stream(), read.stream()).distinct().toList();
        for (Map.Entry<Integer, Set<List<Object>>> group : asked.entrySet()) {
            List<List<Object>> all = List.copyOf(group.getValue());
            // PostgreSQL is slow to plan a long list of rows.
            int size = Math.max(1, PARAMETERS / key().size() / key().size());
            for (int from = 0; from < all.size(); from += size) {
                List<List<Object>> batch = all.subList(from, Math.min(all.size(), from + size));
                for (@Nullable
                String[] row : database.read(connection -> select(connection, selected, group.getKey(), batch))) {
                    byKey.getOrDefault(normalKeyOf(row), new ArrayList<>()).add(row);
                }
            }
        }
        return found;
    }

    /** Adds every spelling of the key that starts with {@code chosen}. */
    private void ask(List<@Nullable String> key, List<@Nullable Object> chosen, Map<Integer, Set<List<Object>>> asked)
            throws Incomparable {
        int place = chosen.size();
        if (place < key.size()) {
            for (Object parameter : key().get(place).parameters(key.get(place))) {
                chosen.add(parameter);
                ask(key, chosen, asked);
                chosen.remove(place);
            }
            return;
        }
        int valued = 0;
        List<Object> parameters = new ArrayList<>(place);
        for (int index = 0; index < place; index++) {
            Object parameter = chosen.get(index);
            if (parameter != null) {
                valued |= 1 << index;
                parameters.add(parameter);
            }
        }
        asked.computeIfAbsent(valued, absent -> new LinkedHashSet<>(2 * PARAMETERS))
                .add(parameters);
    }

    private List<@Nullable String[]> select(
            Connection connection, List<ColumnPair> selected, int valued, List<List<Object>> keys) throws SQLException {
        // PostgreSQL plans one array in a fraction of the time that it takes for a list.
        boolean asArray = database.isPostgres()
                && key().size() == 1
                && keys.stream().allMatch(key -> key.size() == 1 && key.get(0) instanceof Long);
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT " + names(selected.stream()) + " FROM " + quoted + " WHERE "
                        + (asArray ? names(key().stream()) + " = ANY (?)" : condition(valued, keys.size())))) {
            statement.setFetchSize(PARAMETERS + 1);
            bind(
                    asArray
                            ? List.of(List.of(keys.stream()
                                    .mapToLong(key -> (Long) key.get(0))
                                    .toArray()))
                            : keys,
                    statement);
            List<@Nullable String[]> rows = new ArrayList<>(keys.size());
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    @Nullable String[] row = new String[source().columns().size()];
                    for (int place = 0; place < selected.size(); place++) {
                        row[selected.get(place).source().index()] = text(
                                result, place + 1, selected.get(place).target().type());
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps the whole array, only to be equal by its bytes.
    private static void bind(List<List<Object>> keys, PreparedStatement statement) throws SQLException {
        int index = 1;
        for (List<Object> key : keys) {
            for (Object parameter : key) {
                statement.setObject(index++, parameter instanceof ByteBuffer bytes ? bytes.array() : parameter);
            }
        }
    }

    /** {@code valued} has a bit for each of the key's columns that is not NULL. */
    private String condition(int valued, int keys) {
        StringJoiner tests = new StringJoiner(" AND ");
        List<ColumnPair> bound = new ArrayList<>();
        for (int place = 0; place < key().size(); place++) {
            if ((valued & (1 << place)) != 0) {
                bound.add(key().get(place));
            } else {
                tests.add(names(Stream.of(key().get(place))) + " IS NULL");
            }
        }
        if (!bound.isEmpty()) {
            String marks = bound.size() == 1 ? "?" : "(" + StringUtils.repeat("?", ", ", bound.size()) + ")";
            tests.add("(" + names(bound.stream()) + ") IN (" + StringUtils.repeat(marks, ", ", keys) + ")");
        }
        return tests.toString();
    }

    private static String names(Stream<ColumnPair> pairs) {
        return pairs.map(pair -> DatabaseTarget.quoted(pair.target().name())).collect(joining(", "));
    }

    private static @Nullable String text(ResultSet row, int column, TargetColumn.Type type) throws SQLException {
        Optional<String> text = switch (type) {
            case DAY ->
                Optional.ofNullable(row.getObject(column, LocalDate.class)).map(LocalDate::toString);

            case TIME ->
                Optional.ofNullable(row.getObject(column, LocalDateTime.class)).map(TimeRule::spelled);
            case ZONED_TIME ->
                Optional.ofNullable(row.getObject(column, OffsetDateTime.class)).map(TimeRule::spelled);
            case BINARY ->
                Optional.ofNullable(row.getBytes(column)).map(HexFormat.of().withUpperCase()::formatHex);
            default -> Optional.ofNullable(row.getString(column));
        };
        return text.orElse(null);
    }

    @Override
    public long count() {
        return database.read(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + quoted)) {
                result.next();
                return result.getLong(1);
            }
        });
    }

    @Override
    public List<Reference> references() {
        Map<String, Reference> byName = new LinkedHashMap<>();
        forEachRow(catalog -> catalog.getImportedKeys(null, name().schema(), name().table()), row -> {
            TableMap.Name parent = new TableMap.Name(row.getString("PKTABLE_SCHEM"), row.getString("PKTABLE_NAME"));
            Reference reference = byName.computeIfAbsent(
                    row.getString("FK_NAME"), absent -> new Reference(new ArrayList<>(), parent, new ArrayList<>()));
            reference.columns().add(row.getString("FKCOLUMN_NAME"));
            reference.parentColumns().add(row.getString("PKCOLUMN_NAME"));
        });
        return List.copyOf(byName.values());
    }

    /** Asked for exact statistics, Oracle's driver would analyse the table. */
    @Override
    public Collection<List<String>> uniqueIndexes() {
        Map<String, List<String>> byName = new LinkedHashMap<>();
        forEachRow(catalog -> catalog.getIndexInfo(null, name().schema(), name().table(), true, true), row -> {
            if (row.getShort("TYPE") != DatabaseMetaData.tableIndexStatistic) {
                byName.computeIfAbsent(row.getString("INDEX_NAME"), absent -> new ArrayList<>())
                        .add(row.getString("COLUMN_NAME"));
            }
        });
        return byName.values();
    }

    @Override
    public boolean cascadesDeletes() {
        Set<Integer> rules = new HashSet<>();
        forEachRow(
                catalog -> catalog.getExportedKeys(null, name().schema(), name().table()),
                row -> rules.add(row.getInt("DELETE_RULE")));
        return !Set.of(DatabaseMetaData.importedKeyNoAction, DatabaseMetaData.importedKeyRestrict)
                .containsAll(rules);
    }

    private interface Question {
        ResultSet ask(DatabaseMetaData catalog) throws SQLException;
    }

    private interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private void forEachRow(Question question, RowReader reader) {
        database.read(connection -> {
            try (ResultSet rows = question.ask(connection.getMetaData())) {
                while (rows.next()) {
                    reader.read(rows);
                }
                return true;
            }
        });
    }
}

package io.ggtrail.spark;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * One table, with the columns of all its definitions.
 *
 * @param name as the trail spells it
 * @param types by the columns' names, in the order in which they first appear
 * @param key the names of the key's columns in its last definition
 */
record TableColumns(String name, Map<String, DataType> types, List<String> key) implements Serializable {
    private static final int MOST_NAMED = 50;
    private static final int DATE_AND_TIME = "2022-12-22 00:00:00".length();

    static TableColumns find(String pattern, TrailFiles files, SparkSession spark) {
        // Of the other tables only the names come back, for a message.
        List<TableColumns> all = Definitions.map(
                files,
                spark,
                table -> List.of(
                                table.isDefined() && TableName.pattern(pattern).matches(table.name())
                                        ? of(table)
                                        : new TableColumns(
                                                table.name()
                                                        + (table.isDefined()
                                                                ? ""
                                                                : " (undefined, so give the option defs)"),
                                                Map.of(),
                                                List.of()))
                        .iterator());
        List<TableColumns> found =
                all.stream().filter(table -> !table.types.isEmpty()).toList();
        Set<String> names = (found.isEmpty() ? all : found)
                .stream().map(TableColumns::name).collect(Collectors.toCollection(TreeSet::new));
        if (found.isEmpty()) {
            throw new TrailException("the trail has no definition of a table " + pattern + "; it has "
                    + names.stream().limit(MOST_NAMED).toList());
        } else if (names.size() > 1) {
            throw new TrailException("the option table matches " + names + ", and must name one");
        }
        return found.stream().reduce(TableColumns::followedBy).orElseThrow();
    }

    private static TableColumns of(Table table) {
        Map<String, DataType> types = new LinkedHashMap<>();
        table.columns().forEach(column -> types.put(column.name(), typeOf(column)));
        return new TableColumns(
                table.name(),
                types,
                table.keyColumns().stream().map(Column::name).toList());
    }

    /** Text where Spark has no type that holds every digit: its times end at microseconds, and its decimals need a scale. */
    private static DataType typeOf(Column column) {
        int scale = column.definition().scale();
        return switch (column.kind()) {
            case SIGNED_INTEGER, UNSIGNED_INTEGER ->
                scale == 0 && (column.kind() == Column.Kind.SIGNED_INTEGER || column.width() < Long.BYTES)
                        ? DataTypes.LongType
                        : scale >= 0 && scale <= DecimalType.MAX_SCALE()
                                ? DataTypes.createDecimalType(Math.max(20, scale), scale)
                                : DataTypes.StringType;
            case FLOAT -> column.width() == Float.BYTES ? DataTypes.FloatType : DataTypes.DoubleType;
            case DATE_TIME ->
                column.definition().lengths().external() == DATE_AND_TIME
                        ? DataTypes.TimestampNTZType
                        : DataTypes.StringType;
            case BINARY -> DataTypes.BinaryType;
            case TEXT, PADDED_TEXT, NUMBER_AS_TEXT, GUID, UNKNOWN -> DataTypes.StringType;
        };
    }

    private TableColumns followedBy(TableColumns later) {
        Map<String, DataType> all = new LinkedHashMap<>(types);
        later.types.forEach((column, type) ->
                all.merge(column, type, (one, other) -> one.equals(other) ? one : DataTypes.StringType));
        return new TableColumns(name, all, later.key);
    }
}

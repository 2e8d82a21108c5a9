package io.ggtrail.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code load} named, settled on the driver.
 *
 * @param name for messages
 * @param files the trail
 * @param table the one table to read, or null for every change
 * @param keys typed keys, of which a change must have one if there are any
 * @param reportsProblems whether to give a row for each problem, and not fail
 */
record Source(String name, TrailFiles files, @Nullable TableColumns table, List<String> keys, boolean reportsProblems)
        implements Serializable {
    private static final List<String> OPTIONS = List.of("table", "keys", "from", "to", "defs", "charset", "mode");

    static Source of(CaseInsensitiveStringMap options, SparkSession spark) {
        for (String name : options.keySet()) {
            // Hadoop's own have a dot.
            if (!OPTIONS.contains(name) && !name.matches("paths?|.*\\..*")) {
                throw new TrailException(
                        "there is no option " + name + "; the options are " + String.join(", ", OPTIONS));
            }
        }
        String mode = options.getOrDefault("mode", "failfast");
        if (!mode.matches("(?i)failfast|permissive")) {
            throw new TrailException("the option mode takes failfast or permissive, not '" + mode + "'");
        }
        List<String> paths = paths(options);
        TrailFiles files = TrailFiles.list(
                paths,
                Position.parseNumber(options.getOrDefault("from", "0")),
                options.containsKey("to") ? Position.parseNumber(options.get("to")) : Long.MAX_VALUE,
                options.get("defs"),
                options.get("charset"),
                spark.sessionState()
                        .newHadoopConfWithOptions(scala.collection.immutable.Map.from(
                                scala.jdk.javaapi.CollectionConverters.asScala(options.asCaseSensitiveMap()))));
        TableColumns table =
                options.containsKey("table") ? TableColumns.find(options.get("table"), files, spark) : null;
        return new Source(
                String.join(", ", paths),
                files,
                table,
                options.containsKey("keys")
                        ? KeysOption.read(options.get("keys"), table == null ? null : table.name(), files, spark)
                        : List.of(),
                mode.equalsIgnoreCase("permissive"));
    }

    private static List<String> paths(CaseInsensitiveStringMap options) {
        try {
            List<String> paths = new ArrayList<>(
                    List.of(new ObjectMapper().readValue(options.getOrDefault("paths", "[]"), String[].class)));
            Stream.ofNullable(options.get("path")).forEach(paths::add);
            if (paths.isEmpty()) {
                throw new TrailException("load needs a trail: a prefix such as dirdat/ea, a folder, or files");
            }
            return paths;
        } catch (IOException malformed) {
            throw new TrailException("the option paths", malformed);
        }
    }

    /** {@code given} is the user's. It gives a table's columns other types; they are all there whether it names them or not. */
    StructType schema(@Nullable StructType given) {
        Map<String, DataType> types = new LinkedHashMap<>(table == null ? Map.of() : table.types());
        for (ChangeField field : ChangeField.values()) {
            if (field.isIn(this)) {
                if (types.keySet().stream().anyMatch(field.nameIn(this)::equalsIgnoreCase)) {
                    throw new TrailException("the table has a column named like " + field.nameIn(this)
                            + ", which describes a change; read it without the option table");
                }
                types.put(field.nameIn(this), field.type);
            }
        }
        for (StructField field : given == null ? new StructField[0] : given.fields()) {
            String own = types.containsKey(field.name())
                    ? field.name()
                    : types.keySet().stream()
                            .filter(field.name()::equalsIgnoreCase)
                            .findFirst()
                            .orElseThrow(() -> new TrailException(
                                    "the schema has " + field.name() + ", and the columns are " + types.keySet()));
            if (table != null && table.types().containsKey(own)) {
                types.put(own, TypedValues.requireKnown(field));
            } else if (!field.dataType().equals(types.get(own))) {
                throw new TrailException("the column " + own + " is always "
                        + requireNonNull(types.get(own)).simpleString());
            }
        }
        return new StructType(types.entrySet().stream()
                .map(column -> DataTypes.createStructField(column.getKey(), column.getValue(), true))
                .toArray(StructField[]::new));
    }
}

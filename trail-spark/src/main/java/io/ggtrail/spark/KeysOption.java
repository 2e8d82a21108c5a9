package io.ggtrail.spark;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The option {@code keys}. A key that could match no change is refused, since its empty answer would pass for a finding. */
final class KeysOption {
    private KeysOption() {}

    /** {@code table} is the name of the one that is read, if there is one. */
    static List<String> read(String option, @Nullable String table, TrailFiles files, SparkSession spark) {
        List<String> keys = option.lines().filter(line -> !line.isBlank()).toList();
        if (keys.isEmpty()) {
            throw new TrailException("the option keys is empty; leave it out to read every change");
        }
        Set<String> unfit = new LinkedHashSet<>(keys);
        Definitions.atStart(files).forEach(definition -> unfit.removeIf(key -> fits(key, definition, table)));
        if (!unfit.isEmpty()) {
            List<String> asked = new ArrayList<>(unfit);
            Definitions.map(
                            files,
                            spark,
                            definition -> asked.stream()
                                    .filter(key -> fits(key, definition, table))
                                    .iterator())
                    .forEach(unfit::remove);
        }
        if (!unfit.isEmpty()) {
            throw new TrailException(
                    "the key '" + unfit.iterator().next() + "' fits "
                            + (table == null ? "no table of the trail" : "no definition of " + table)
                            + ": a column is not there, or a value is not of its type. Write one key on each line, as ID=5 or A=1|B=x");
        }
        return keys;
    }

    private static boolean fits(String typed, Table definition, @Nullable String table) {
        Key key = Key.parseTyped(typed);
        List<Column> columns = Key.columnsIn(key.columns(), definition);
        return (table == null || table.equals(definition.name()))
                && columns.size() == key.values().size()
                && IntStream.range(0, columns.size())
                        .allMatch(
                                at -> columns.get(at).whyNotAValue(key.values().get(at)) == null);
    }
}

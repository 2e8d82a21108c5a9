package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a row.
 *
 * @param identity which row it is, through every change of its key
 * @param table its table
 * @param values its columns, spelled as a trail's reader gives them
 */
public record SourceRow(long identity, SourceTable table, Map<String, @Nullable String> values) {
    /** Its table and the values of its flagged columns. */
    public String key() {
        return table + " " + only(table.flagged).values();
    }

    Map<String, @Nullable String> only(Collection<String> columns) {
        Map<String, @Nullable String> some = new LinkedHashMap<>(values);
        some.keySet().retainAll(columns);
        return some;
    }

    SourceRow with(String column, @Nullable String value) {
        Map<String, @Nullable String> changed = new LinkedHashMap<>(values);
        changed.put(column, value);
        return new SourceRow(identity, table, changed);
    }

    int number(String column) {
        return Integer.parseInt(requireNonNull(values.get(column)));
    }

    /** What a database shows of it. */
    @Override
    public String toString() {
        return key() + " " + values;
    }
}

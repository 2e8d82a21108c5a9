package io.ggtrail.cli.history;

import io.ggtrail.format.scan.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's identity. Equal values have equal text here, whatever their spelling in the trail.
 *
 * @param table the table's name in the trail
 * @param columns the key's columns
 * @param values their canonical values, with null for NULL
 */
public record RowKey(String table, List<String> columns, List<@Nullable String> values) {
    Key toKey() {
        return new Key(columns, values, table);
    }

    @Override
    public String toString() {
        return toKey().toString();
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.internal.Hashes;
import io.ggtrail.format.scan.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values by which a row is found. Equal values have equal text here, whatever their spelling in the trail.
 *
 * @param table the table's name in the trail
 * @param columns the key's columns
 * @param values their canonical values, with null for NULL
 */
public record RowKey(String table, List<String> columns, List<@Nullable String> values) {
    /** Stands for the key where millions must be kept. */
    long hash() {
        long hash = Hashes.add(0, table);
        for (String value : values) {
            hash = Hashes.add(hash, value);
        }
        return hash;
    }

    @Override
    public String toString() {
        return new Key(columns, values, table).toString();
    }
}

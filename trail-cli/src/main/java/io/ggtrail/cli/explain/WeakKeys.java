package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.table.Table;
import org.jspecify.annotations.Nullable;

/** Keys that may not single out the same row on the source and on the target. */
final class WeakKeys {
    private WeakKeys() {}

    /** Why the key is weak, or null if nothing says so. */
    static @Nullable String reason(ExceptionRow row, @Nullable Table table, RowKeys keys) {
        String source = row.text(Field.SOURCE_KEY_TYPE);
        String target = row.text(Field.TARGET_KEY_TYPE);
        if (source != null && target != null && !source.equalsIgnoreCase(target)) {
            return "the source's key type is " + source + " and the target's " + target;
        }
        String type = source != null ? source : target;
        if (type != null && !type.equalsIgnoreCase("PK")) {
            return "the key type is " + type + ", not PK";
        }
        return table != null && table.isDefined() && !keys.isUnique(table)
                ? "every column that could be a key column is one"
                : null;
    }
}

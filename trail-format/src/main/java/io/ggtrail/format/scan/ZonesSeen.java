package io.ggtrail.format.scan;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether a key's date columns hold zones, which no definition tells. A typed date of the other kind equals none of
 * their values, and that must not pass for "no such row". Threads may share it.
 */
final class ZonesSeen {
    /** Places in the key. */
    private final Set<Integer> zoned = ConcurrentHashMap.newKeySet();

    private final Set<Integer> zoneless = ConcurrentHashMap.newKeySet();

    /** Returns whether the change had a value for each date column. */
    boolean sample(ChangeCursor change, List<Column> columns) {
        boolean all = true;
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).kind() == Column.Kind.DATE_TIME) {
                Value value = change.value(columns.get(index));
                String text = value.isKnown() ? value.text() : null;
                all &= text != null;
                if (text != null) {
                    (TypedValue.isZoned(text) ? zoned : zoneless).add(index);
                }
            }
        }
        return all;
    }

    @Nullable
    String misfit(Key key, List<Column> columns, int index) {
        Column column = columns.get(index);
        String typed = key.values().get(index);
        if (typed == null
                || column.kind() != Column.Kind.DATE_TIME
                || zoned.contains(index) == zoneless.contains(index)) {
            return null;
        }
        String canonical = column.canonical(typed);
        return canonical == null || TypedValue.isZoned(canonical) == zoned.contains(index)
                ? null
                : TypedValue.zoneMismatch(column.name(), typed, zoned.contains(index));
    }
}

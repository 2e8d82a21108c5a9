package io.ggtrail.format.internal;

import io.ggtrail.format.table.Table;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something worked out once for each table definition and then found in a few nanoseconds. Threads may share it. Its
 * size is fixed, so a value may be worked out again.
 *
 * @param <T> what is kept for a table
 */
public final class PerTable<T> {
    private static final int SLOTS = 1 << 14;

    private final Function<Table, T> compute;

    // Entries are immutable, so a race costs only a second computation.
    private final @Nullable Entry<T>[] entries;

    @SuppressWarnings("unchecked")
    public PerTable(Function<Table, T> compute) {
        this.compute = compute;
        this.entries = (Entry<T>[]) new Entry<?>[SLOTS];
    }

    public T get(Table table) {
        int slot = table.serial() & (SLOTS - 1);
        Entry<T> entry = entries[slot];
        if (entry == null || entry.serial != table.serial()) {
            entry = new Entry<>(table.serial(), compute.apply(table));
            entries[slot] = entry;
        }
        return entry.value;
    }

    private record Entry<T>(int serial, T value) {}
}

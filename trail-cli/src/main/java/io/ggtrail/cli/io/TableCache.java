package io.ggtrail.cli.io;

import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Something worked out once for each table. Threads share it, because a renderer lasts for one batch, and in a trail of
 * thousands of tables would hardly meet one twice.
 *
 * @param <T> what is kept for a table
 */
public final class TableCache<T> {
    private final Function<Table, T> compute;
    private final Map<Table, T> kept = new ConcurrentHashMap<>();
    private final AtomicInteger columns = new AtomicInteger();

    public TableCache(Function<Table, T> compute) {
        this.compute = compute;
    }

    public T get(Table table) {
        T value = kept.get(table);
        return value != null ? value : add(table);
    }

    private T add(Table table) {
        T value = compute.apply(table);
        // A table without a definition is made anew for each change.
        if (table.isDefined()) {
            if (columns.addAndGet(table.columns().size() + 1) > Tables.MAX_TOTAL_COLUMNS) {
                columns.set(0);
                kept.clear();
            }
            kept.put(table, value);
        }
        return value;
    }
}

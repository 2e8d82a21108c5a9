package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which rows a selection by keys means, and whether its own matches are all the changes of those rows. */
final class AskedRows implements Consumer<Change> {
    /** The fingerprints of the old and the new keys of the matches. */
    final LongMap prints = new LongMap();

    final Set<String> tables = new HashSet<>();

    private final RowKeys keys;
    private final Selection selection;
    private final Set<Table> withTypedKeys = new HashSet<>();
    private final Set<RowKey> asked = new HashSet<>();

    /** For each definition, whether every key that fits it names just its key's columns. */
    private final Map<Table, Boolean> byOwnKey = new HashMap<>();

    private boolean complete = true;

    AskedRows(RowKeys keys, Selection selection) {
        this.keys = keys;
        this.selection = selection;
    }

    /** Takes a change that matched. */
    @Override
    public void accept(Change change) {
        tables.add(change.table().name());
        prints.put(keys.print(change, true), 0);
        prints.put(keys.print(change, false), 0);
        boolean direct = byOwnKey.computeIfAbsent(change.table(), this::isAskedByOwnKey);
        boolean moves = keys.changesKey(change);
        if (direct && moves) {
            // Only one of its two keys need be asked for.
            addTypedKeys(change.table());
        } else {
            asked.add(requireNonNull(keys.oldKey(change)));
            asked.add(requireNonNull(keys.newKey(change)));
        }
        complete &= direct && !moves;
    }

    private boolean isAskedByOwnKey(Table table) {
        return selection.columnLists().stream()
                .allMatch(names -> Key.columnsIn(names, table).size()
                        == keys.columnsNamed(names, table).size());
    }

    private void addTypedKeys(Table table) {
        for (Key key : withTypedKeys.add(table) ? selection.keys() : List.<Key>of()) {
            List<Column> columns = keys.columnsNamed(key.columns(), table);
            if (!columns.isEmpty()) {
                asked.add(keys.key(table, column -> key.values().get(columns.indexOf(column))));
            }
        }
    }

    boolean isComplete() {
        return complete;
    }

    boolean holds(@Nullable RowKey key) {
        return asked.contains(key);
    }

    boolean touches(Change change) {
        return holds(keys.oldKey(change)) || holds(keys.newKey(change));
    }
}

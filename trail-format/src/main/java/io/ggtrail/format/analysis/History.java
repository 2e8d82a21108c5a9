package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.BitFilter;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stories of any number of changes. It reads the trail once, and again if that shows their keys changed from
 * or to others, transactions sent twice, or DDL. Memory grows with the keys concerned, not with their changes.
 */
public final class History {
    public static final int DEFAULT_LIMIT = 20;

    private final RowKeys keys;
    private final int limit;
    private final @Nullable Position checkpoint;

    /**
     * Sets what to trace.
     *
     * @param keys what identifies a row
     * @param limit how many earlier and later changes each story keeps
     * @param checkpoint where a Replicat stands, for {@link Repairs}; see {@link Checkpoints}
     */
    public History(RowKeys keys, int limit, @Nullable Position checkpoint) {
        this.keys = keys;
        this.limit = limit;
        this.checkpoint = checkpoint;
    }

    /** The story of each change, by its position. The scan should start where the trail does. */
    public Map<Position, Story> trace(TrailScan scan, Collection<Change> changes) {
        LongMap wanted = new LongMap();
        for (Change change : changes) {
            if (keys.newKey(change) != null) {
                Column[] columns = keys.columns(change.table()).toArray(new Column[0]);
                wanted.put(
                        inTable(change.table(), KeyPrints.of(columns, column -> change.fingerprint(column, true))), 0);
                wanted.put(
                        inTable(change.table(), KeyPrints.of(columns, column -> change.fingerprint(column, false))), 0);
            }
        }
        Pass first = new Pass(changes, wanted, Overlaps.NONE, Set.of(), new KeyLinks());
        if (wanted.size() == 0) {
            return first.account.finish();
        }
        Overlaps overlaps = Overlaps.during(scan.alsoReportingTo(first.account::accept), () -> first.new Stretch());

        if (!requireNonNull(first.links).extend(wanted) && overlaps.isEmpty() && !first.metDdl) {
            return first.account.finish();
        }
        Pass second = new Pass(changes, wanted, overlaps, TableEvents.tablesOf(scan.trail()), null);
        scan.silently().alsoReportingTo(second.account::accept).run(() -> second.new Stretch());
        return second.account.finish();
    }

    private static long inTable(Table table, long key) {
        return key + table.name().hashCode();
    }

    private final class Pass {
        final Account account;
        final @Nullable KeyLinks links;

        /** Which container's table a statement means is known only when the whole trail has been seen. */
        boolean metDdl;

        private final LongMap wanted;
        private final BitFilter filter;
        private final TableEvents events;
        /** The key's columns; none for a table that is of no concern, or has no definition. */
        private final PerTable<Column[]> keyColumns;

        Pass(
                Collection<Change> changes,
                LongMap wanted,
                Overlaps overlaps,
                Set<String> allTables,
                @Nullable KeyLinks links) {
            this.account = new Account(changes, keys, overlaps, limit, checkpoint);
            this.wanted = wanted;
            this.filter = new BitFilter(wanted.size());
            wanted.forEachKey(filter::add);
            this.links = links;
            Set<String> tables = account.tables();
            this.events = new TableEvents(tables, allTables);
            this.keyColumns = new PerTable<>(table ->
                    tables.contains(table.name()) ? keys.columns(table).toArray(new Column[0]) : new Column[0]);
        }

        /** Workers choose and copy; the work that depends on order waits for delivery. */
        private final class Stretch implements Batch {
            private final List<Runnable> steps = new ArrayList<>();
            private final Map<String, Table> definitions = new HashMap<>();

            /** The values of that map, for a quicker look-up. */
            private final Set<Table> announced = Collections.newSetFromMap(new IdentityHashMap<>());

            private long weight;

            @Override
            public @Nullable Predicate<PlainChange> sieve(Table table) {
                Column[] columns = keyColumns.get(table);
                if (columns.length == 0) {
                    return PlainChange.ANY;
                }
                // Only the decoder can tell whether to trust a NULL in the key of an update without a before image.
                return announced.contains(table)
                        ? change -> !mayLackKey(change, columns) && !isWanted(change, columns)
                        : null;
            }

            private boolean mayLackKey(PlainChange change, Column[] columns) {
                boolean bare = change.operation() == Operation.UPDATE && !change.hasBeforeImage();
                for (int index = 0; bare && index < columns.length; index++) {
                    if (change.fingerprint(columns[index], false) == Fingerprint.OF_NULL) {
                        return true;
                    }
                }
                return false;
            }

            /** Whether it may touch a wanted key. Notes a key change either way, which does no harm if it is noted twice. */
            private boolean isWanted(Outline change, Column[] columns) {
                long kept = KeyPrints.kept(change, columns);
                if (kept != Fingerprint.UNDECODABLE) {
                    long key = inTable(change.definition(), kept);
                    return filter.mayHold(key) && wanted.contains(key);
                }
                long to = KeyPrints.of(columns, column -> change.fingerprint(column, false));
                long from = KeyPrints.of(columns, column -> change.fingerprint(column, true));
                if (to == Fingerprint.UNDECODABLE || from == Fingerprint.UNDECODABLE) {
                    return true;
                }
                long oldKey = inTable(change.definition(), from);
                long newKey = inTable(change.definition(), to);
                if (links != null && from != to) {
                    steps.add(() -> links.add(oldKey, newKey));
                    weight += 48;
                }
                return wanted.contains(newKey) || (from != to && wanted.contains(oldKey));
            }

            @Override
            public void add(ChangeCursor cursor) {
                Table table = cursor.definition();
                if (!cursor.operation().hasRow()) {
                    addTableEvent(copy(cursor));
                } else if (!table.hasName() || account.tables().contains(table.name())) {
                    if (table.isDefined() && announced.add(table)) {
                        announced.remove(definitions.put(table.name(), table));
                        Change first = copy(cursor);
                        steps.add(() -> account.define(first));
                    }
                    addRow(cursor);
                }
            }

            private void addTableEvent(Change change) {
                Map<String, DdlStatement.Impact> impacts = events.of(change);
                if (!impacts.isEmpty()) {
                    steps.add(() -> {
                        metDdl |= impacts.containsValue(DdlStatement.Impact.MAY_CHANGE_ROWS);
                        account.accept(change, impacts);
                    });
                }
            }

            private void addRow(ChangeCursor cursor) {
                Table table = cursor.definition();
                if (!table.isDefined() || keys.distrustsKeyOf(cursor) || isWanted(cursor, keyColumns.get(table))) {
                    Change change = copy(cursor);
                    steps.add(() -> account.accept(change));
                }
            }

            private Change copy(ChangeCursor cursor) {
                Change change = Change.of(cursor);
                weight += change.weight();
                return change;
            }

            @Override
            public long weight() {
                return weight;
            }

            @Override
            public boolean deliver() {
                steps.forEach(Runnable::run);
                return true;
            }
        }
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.BitFilter;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Account} of some rows must hear of: their changes, and whatever may concern any row of their tables. */
final class RowFeed {
    /** Hears of it in trail order, on the thread that runs the scan. */
    interface Listener {
        /** The first change under a definition that may be new. */
        void define(Change change);

        /** Any truncate or DDL. */
        void tableEvent(Change change);

        /** A change to one of the rows, or one whose key cannot be read. */
        void row(Change change);
    }

    /** The changes that could not be judged against a selection, though they carry their key. */
    final Tally unjudged = new Tally();

    private final RowKeys keys;
    private final Predicate<String> tables;
    private final Listener listener;
    private final @Nullable Selection selection;
    private final LongMap wanted;
    private final BitFilter filter;
    private final @Nullable KeyLinks links;

    /** The key's columns; none for a table that is of no concern, or has no definition. */
    private final PerTable<Column[]> keyColumns;

    private RowFeed(
            RowKeys keys,
            Predicate<String> tables,
            @Nullable Selection selection,
            LongMap wanted,
            @Nullable KeyLinks links,
            Listener listener) {
        this.keys = keys;
        this.tables = tables;
        this.selection = selection;
        this.wanted = wanted;
        this.filter = new BitFilter(wanted.size());
        wanted.forEachKey(filter::add);
        this.links = links;
        this.listener = listener;
        this.keyColumns = new PerTable<>(
                table -> tables.test(table.name()) ? keys.columns(table).toArray(new Column[0]) : new Column[0]);
    }

    /** Of the keys with these {@link RowKeys#print}s. {@code links} is told of every key change in the tables. */
    static RowFeed ofKeys(
            RowKeys keys, Set<String> tables, LongMap wanted, @Nullable KeyLinks links, Listener listener) {
        return new RowFeed(keys, tables::contains, null, wanted, links, listener);
    }

    static RowFeed of(RowKeys keys, Selection selection, Listener listener) {
        return new RowFeed(keys, selection::selects, selection, new LongMap(), null, listener);
    }

    Batch batch() {
        return new Stretch();
    }

    private final class Wanted implements Interest {
        private final Interest selected = selection == null ? Interest.NOTHING : selection.interest();
        private final long[] prints = wanted.keys();

        @Override
        public long @Nullable [] keysIn(Table table) {
            if (!tables.test(table.name())) {
                return NO_KEYS;
            } else if (selection == null) {
                return keys.columns(table).equals(table.identifyingColumns()) ? prints : null;
            }
            long[] own = selected.keysIn(table);
            // A table that has none of the keys is still told of the changes that lack theirs.
            return own != null && own.length == 0
                    ? new long[] {KeyPrints.inTable(table, Fingerprint.UNDECODABLE)}
                    : own;
        }

        @Override
        public boolean wantsKeyChanges() {
            return links != null;
        }
    }

    /** Workers choose and copy; the work that depends on order waits for delivery. */
    private final class Stretch implements Batch {
        private final List<Runnable> steps = new ArrayList<>();
        private final Map<String, Table> definitions = new HashMap<>();

        /** The values of that map, for a quicker look-up. */
        private final Set<Table> announced = Collections.newSetFromMap(new IdentityHashMap<>());

        private final Tally ownUnjudged = new Tally();
        private long weight;

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            Column[] columns = keyColumns.get(table);
            if (columns.length == 0) {
                return PlainChange.ANY;
            } else if (!announced.contains(table)) {
                return null;
            }
            Predicate<PlainChange> unwanted = selection != null
                    ? selection.sieve(table, selected -> false)
                    : change -> !isWanted(change, columns);
            // Only the decoder can tell whether to trust a NULL in the key of an update without a before image.
            return change -> !change.isBareUpdateWithNullIn(columns) && unwanted.test(change);
        }

        @Override
        public Interest interest() {
            return new Wanted();
        }

        /** Whether it may touch a wanted key. Notes a key change either way, which does no harm if it is noted twice. */
        private boolean isWanted(Outline change, Column[] columns) {
            long kept = KeyPrints.kept(change, columns);
            if (kept != Fingerprint.UNDECODABLE) {
                long key = KeyPrints.inTable(change.definition(), kept);
                return filter.mayHold(key) && wanted.contains(key);
            }
            long to = KeyPrints.of(columns, column -> change.fingerprint(column, false));
            long from = KeyPrints.of(columns, column -> change.fingerprint(column, true));
            if (to == Fingerprint.UNDECODABLE || from == Fingerprint.UNDECODABLE) {
                return true;
            }
            long oldKey = KeyPrints.inTable(change.definition(), from);
            long newKey = KeyPrints.inTable(change.definition(), to);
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
                pass(cursor, listener::tableEvent);
            } else if (!table.isDefined()) {
                if (!table.hasName() || tables.test(table.name())) {
                    pass(cursor, listener::row);
                }
            } else if (keyColumns.get(table).length > 0) {
                if (announced.add(table)) {
                    announced.remove(definitions.put(table.name(), table));
                    pass(cursor, listener::define);
                }
                if (keys.distrustsKeyOf(cursor) || wants(cursor)) {
                    pass(cursor, listener::row);
                }
            }
        }

        private boolean wants(ChangeCursor cursor) {
            if (selection == null) {
                return isWanted(cursor, keyColumns.get(cursor.definition()));
            }
            Verdict verdict = selection.test(cursor);
            if (verdict == Verdict.UNKNOWN && keys.isCarriedBy(cursor)) {
                ownUnjudged.add(cursor);
                return false;
            }
            return verdict != Verdict.NO;
        }

        private void pass(ChangeCursor cursor, Consumer<Change> taker) {
            Change change = Change.of(cursor);
            weight += change.weight();
            steps.add(() -> taker.accept(change));
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public boolean deliver() {
            unjudged.addAll(ownUnjudged);
            steps.forEach(Runnable::run);
            return true;
        }
    }
}

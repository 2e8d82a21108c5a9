package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A change to a row without its values, for looking at millions.
 *
 * @param place its position as one number, which sorts as positions do
 * @param transaction the place of its transaction's first change
 * @param operation what it did
 * @param table its table's name
 * @param oldKey a hash of its table and the key by which it found its row; {@link #NO_KEY} if that singles out no row
 * @param newKey the same for the key that it left
 */
record Touch(long place, long transaction, Operation operation, String table, long oldKey, long newKey) {

    static final long NO_KEY = Fingerprint.UNDECODABLE;

    /** A sequence number has at most nine digits, which leaves an RBA 8 GB. */
    private static final int RBA_BITS = 33;

    static long placeOf(Position position) {
        return placeOf(position.seqno(), position.rba());
    }

    private static long placeOf(long seqno, long rba) {
        return seqno << RBA_BITS | rba;
    }

    static Position positionOf(long place) {
        return new Position(place >>> RBA_BITS, place & ((1L << RBA_BITS) - 1));
    }

    /** Whether it puts a row on a key. */
    boolean brings() {
        return operation == Operation.INSERT || oldKey != newKey;
    }

    /** Gives every row change in the scan's range and in the windows to the taker, in trail order. */
    static void forEach(TrailScan scan, Windows windows, RowKeys keys, Consumer<Touch> taker) {
        PerTable<Column[]> keyColumns = new PerTable<>(table ->
                table.isDefined() && keys.isUnique(table) ? keys.columns(table).toArray(new Column[0]) : new Column[0]);
        scan.run(() -> new Stretch(
                keyColumns,
                windows,
                windows.covers(
                        placeOf(scan.range().from()), placeOf(scan.range().to())),
                taker));
    }

    private static final class Stretch implements Batch {
        private final PerTable<Column[]> keyColumns;
        private final Windows windows;
        private final boolean takesAll;
        private final Consumer<Touch> taker;
        private final List<Touch> touches = new ArrayList<>();
        private long transaction = -1;

        Stretch(PerTable<Column[]> keyColumns, Windows windows, boolean takesAll, Consumer<Touch> taker) {
            this.windows = windows;
            this.takesAll = takesAll;
            this.keyColumns = keyColumns;
            this.taker = taker;
        }

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            return transaction < 0 ? null : this::skim;
        }

        @Override
        public Interest interest() {
            return Interest.NOTHING.alsoNeeding(span -> windows.touch(placeOf(span.from()), placeOf(span.to())));
        }

        private boolean skim(PlainChange change) {
            if (change.startsTransaction()) {
                if (change.startsRemarkableTransaction()) {
                    return false;
                }
                transaction = placeOf(change.seqno(), change.firstRba());
            }
            take(change);
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            transaction = placeOf(change.transaction().start());
            if (change.operation().hasRow() && change.state() != TransactionState.ABANDONED) {
                take(change);
            }
        }

        private void take(Outline change) {
            long place = placeOf(change.seqno(), change.rba());
            if (!takesAll && !windows.touch(place, place)) {
                return;
            }
            Table table = change.definition();
            Column[] columns = keyColumns.get(table);
            long oldKey = columns.length == 0 ? NO_KEY : KeyPrints.kept(change, columns);
            long newKey = oldKey;
            if (oldKey == NO_KEY && columns.length > 0) {
                oldKey = KeyPrints.of(columns, column -> change.fingerprint(column, true));
                newKey = KeyPrints.of(columns, column -> change.fingerprint(column, false));
            }
            long salt = table.name().hashCode();
            boolean known = oldKey != NO_KEY && newKey != NO_KEY;
            touches.add(new Touch(
                    place,
                    transaction,
                    change.operation(),
                    table.name(),
                    known ? oldKey + salt : NO_KEY,
                    known ? newKey + salt : NO_KEY));
        }

        @Override
        public long weight() {
            return 64L * touches.size();
        }

        @Override
        public boolean deliver() {
            touches.forEach(taker);
            return true;
        }
    }
}

package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts transactions and keeps the largest. One may span several stretches of a scan. */
final class TransactionSizes {
    static final int TOP = 10;

    /** A transaction, or its part in one stretch. */
    static final class Size {
        final Set<String> tables = new LinkedHashSet<>();
        final long id;
        final Transaction transaction;
        final long time;
        long changes;
        long bytes;

        Size(long id, Transaction transaction, long time) {
            this.id = id;
            this.transaction = transaction;
            this.time = time;
        }
    }

    /** The last transaction of the stretches so far, which the next may go on with. */
    private record Tail(long id, long carriedChanges, long carriedBytes, Collection<String> carriedTables) {}

    private final List<Size> largest = new ArrayList<>();
    private @Nullable Tail previous;
    private @Nullable Size open;
    private long count;

    /** The smallest of a full list. Workers read it to leave smaller ones undescribed. */
    private volatile @Nullable Size threshold;

    long count() {
        return count;
    }

    List<Size> largest() {
        rank(open);
        open = null;
        return largest;
    }

    private static boolean beats(long changes, long bytes, @Nullable Size other) {
        return other == null || changes > other.changes || (changes == other.changes && bytes > other.bytes);
    }

    private void rank(@Nullable Size size) {
        if (size == null) {
            return;
        }
        int place = largest.size();
        while (place > 0 && beats(size.changes, size.bytes, largest.get(place - 1))) {
            place--;
        }
        largest.add(place, size);
        if (largest.size() > TOP) {
            largest.remove(TOP);
            threshold = largest.get(TOP - 1);
        }
    }

    /** The transactions of one stretch. Only its first, its last and the large ones cost an object. */
    final class Part {
        private final List<Size> described = new ArrayList<>();
        private TableStats.Part[] tables = new TableStats.Part[16];
        private int tableCount;
        private @Nullable Size toBeat = threshold;
        /** No transaction with fewer needs describing. */
        private long fewestChanges;

        private @Nullable Size current;
        private long id = -1;
        private long changes;
        private long bytes;
        private long transactions;

        /** Whether this change makes its transaction one that needs {@link #describe}. Ask before adding it. */
        boolean mustDescribe(long transaction, long size) {
            long goesOn = same(transaction, id);
            long reached = (changes & goesOn) + 1;
            return reached >= fewestChanges && exceeds(reached, (bytes & goesOn) + size, goesOn == 0);
        }

        private boolean exceeds(long reachedChanges, long reachedBytes, boolean starts) {
            return transactions == 0 || (beats(reachedChanges, reachedBytes, toBeat) && (current == null || starts));
        }

        /** All ones or all zeros. Transactions and tables change at random, so a branch on either would cost more than the rest. */
        private static long same(long one, long other) {
            long difference = one ^ other;
            return ~((difference | -difference) >> 63);
        }

        void describe(ChangeView change) {
            current = new Size(id, change.transaction(), change.time());
            fewestChanges = toBeat == null ? 0 : toBeat.changes;
        }

        void add(long transaction, long size, TableStats.Part table) {
            long goesOn = same(transaction, id);
            if (current != null && goesOn == 0) {
                close(current);
            }
            id = transaction;
            transactions += 1 + goesOn;
            changes = (changes & goesOn) + 1;
            bytes = (bytes & goesOn) + size;
            int slot = tableCount & (int) goesOn;
            tables = slot < tables.length ? tables : Arrays.copyOf(tables, 2 * slot);
            tables[slot] = table;
            tableCount = slot + 1 + (int) same(table.lastTransaction, transaction);
            table.lastTransaction = transaction;
        }

        private List<String> tableNames() {
            return Arrays.stream(tables, 0, tableCount)
                    .map(table -> table.table.name())
                    .toList();
        }

        private void close(Size size) {
            fill(size);
            described.add(size);
            if (described.size() > 2 * TOP) {
                // The first may go on from an earlier stretch, so it stays.
                described
                        .subList(1, described.size())
                        .sort((left, right) -> beats(left.changes, left.bytes, right)
                                ? -1
                                : beats(right.changes, right.bytes, left) ? 1 : 0);
                described.subList(1 + TOP, described.size()).clear();
                toBeat = described.get(TOP);
            }
            current = null;
        }

        private void fill(Size size) {
            size.changes += changes;
            size.bytes += bytes;
            size.tables.addAll(tableNames());
        }

        /** Call in trail order. */
        void deliver() {
            if (transactions == 0) {
                return;
            }
            Size first = described.isEmpty() ? requireNonNull(current) : described.get(0);
            count += transactions;
            if (previous != null && previous.id == first.id) {
                count--;
                first.changes += previous.carriedChanges;
                first.bytes += previous.carriedBytes;
                first.tables.addAll(previous.carriedTables);
            } else {
                rank(open);
            }
            described.forEach(TransactionSizes.this::rank);
            open = current;
            if (current != null) {
                fill(current);
            }
            previous = new Tail(
                    id,
                    current == null ? changes : current.changes,
                    current == null ? bytes : current.bytes,
                    current == null ? tableNames() : current.tables);
        }
    }
}

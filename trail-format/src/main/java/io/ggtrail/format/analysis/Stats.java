package io.ggtrail.format.analysis;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a selection of a trail holds. */
public final class Stats {
    /**
     * One of the largest transactions.
     *
     * @param transaction which
     * @param time its commit time
     * @param changes how many of its changes are selected
     * @param bytes their size
     * @param tables their tables
     */
    public record LargeTransaction(Transaction transaction, long time, long changes, long bytes, List<String> tables) {}

    private static final long MICROS = 1_000_000;

    private final Selection selection;
    private final Rate rate;
    private final long limit;
    private final Map<String, TableStats> tables = new HashMap<>();
    private final SortedMap<Integer, Long> others = new TreeMap<>();
    private final TransactionSizes transactions = new TransactionSizes();
    private HotKeys hotKeys = new HotKeys(false);
    private long lastTransaction = -1;
    private final TableTies ties = new TableTies();
    private final Tally unjudged = new Tally();
    private final Tally unreadable = new Tally();
    private long changes;
    private long bytes;
    private long firstTime = Long.MAX_VALUE;
    private long lastTime = Long.MIN_VALUE;

    /** An interval of 0 seconds chooses one that fits the trail. */
    public Stats(Selection selection, long intervalSeconds, ZoneId zone, long limit) {
        this.selection = selection;
        this.rate = new Rate(intervalSeconds, zone);
        this.limit = limit;
    }

    /** Hashing every key would double the time of a run. With this, hot keys are estimated from one change in 64. */
    public Stats samplingKeys() {
        hotKeys = new HotKeys(true);
        return this;
    }

    /** Counts the scan's changes, and returns whether it reached the end before the limit. */
    public boolean run(TrailScan scan) {
        return (limit == Long.MAX_VALUE ? scan : scan.threads(1)).run(Stretch::new);
    }

    public long changes() {
        return changes;
    }

    public long bytes() {
        return bytes;
    }

    public long transactions() {
        return transactions.count();
    }

    /** The earliest commit time, if there is any change. */
    public long firstTime() {
        return firstTime;
    }

    public long lastTime() {
        return lastTime;
    }

    public SortedMap<String, TableStats> tables() {
        return new TreeMap<>(tables);
    }

    public Rate rate() {
        return rate;
    }

    /** The ten with the most changes. */
    public List<LargeTransaction> largest() {
        return transactions.largest().stream()
                .map(size -> new LargeTransaction(
                        size.transaction, size.time, size.changes, size.bytes, List.copyOf(size.tables)))
                .toList();
    }

    public HotKeys hotKeys() {
        return hotKeys;
    }

    public TableTies ties() {
        return ties;
    }

    /** The records that are no changes, by IOType. */
    public SortedMap<Integer, Long> otherRecords() {
        return Collections.unmodifiableSortedMap(others);
    }

    /** The changes that could not be judged against the selection. */
    public Tally unjudged() {
        return unjudged;
    }

    /** The updates and deletes whose columns could not be read. */
    public Tally unreadable() {
        return unreadable;
    }

    private final class Stretch implements Batch {
        private final Tally ownUnjudged = new Tally();
        private final Tally ownUnreadable = new Tally();
        private final Map<Integer, Long> ownOthers = new HashMap<>();
        private final IdentityHashMap<Table, TableStats.Part> byTable = new IdentityHashMap<>();
        private final List<TableStats.Part> inOrder = new ArrayList<>();
        private final TransactionSizes.Part sizes = transactions.new Part();

        /** Runs of changes within one second: its start as a trail time, then how many. */
        private long[] runs = new long[64];

        private int runsEnd;

        /** For each change: its table's number, above a bit that says whether it starts a transaction. */
        private int[] order = new int[1024];

        private long firstTransaction = -1;
        private long ownLastTransaction = -1;

        /** For each key that is looked at: its hash, and its change's place. */
        private long[] keys = new long[64];

        private int keysEnd;
        private long lastSeen;
        private long taken;
        private long takenBytes;
        private long earliest = Long.MAX_VALUE;
        private long latest = Long.MIN_VALUE;

        @Override
        public void addOther(TrailRecord record) {
            if (selection.selectsTime(record.time())) {
                ownOthers.merge(record.ioType(), 1L, Long::sum);
            }
        }

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table definition) {
            TableStats.Part table = partFor(definition);
            return limit == Long.MAX_VALUE ? selection.sieve(definition, change -> skim(change, table)) : null;
        }

        private TableStats.Part partFor(Table definition) {
            return byTable.computeIfAbsent(definition, TableStats.Part::new);
        }

        private boolean skim(PlainChange change, TableStats.Part table) {
            long size = change.size();
            long transaction = change.transactionId();

            boolean wantsKey = hotKeys.wants(HotKeys.place(change.seqno(), change.rba()));
            long key = wantsKey ? KeyPrints.kept(change, table.key) : 0;
            if (!table.listed
                    || key == Fingerprint.UNDECODABLE
                    || sizes.mustDescribe(transaction, size)
                    || !table.skim(change)) {
                return false;
            } else if (wantsKey) {
                noteKey(key, table, change);
            }
            count(table, change.operation(), size, transaction, change.time());
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            Verdict verdict = limit != Long.MAX_VALUE && changes + taken == limit ? Verdict.NO : selection.test(change);
            if (verdict == Verdict.YES) {
                take(change);
            } else if (verdict == Verdict.UNKNOWN) {
                ownUnjudged.add(change);
            }
        }

        private void take(ChangeCursor change) {

            TableStats.Part table = partFor(change.definition());
            if (!table.listed) {
                table.listed = true;
                table.number = inOrder.size();
                inOrder.add(table);
            }
            firstTransaction = taken == 0 ? change.transactionId() : firstTransaction;
            table.examine(change, ownUnreadable);
            if (hotKeys.wants(HotKeys.place(change.seqno(), change.rba()))
                    && change.operation().hasRow()
                    && change.fault() == null) {
                noteKey(KeyPrints.of(table.key, column -> change.fingerprint(column, false)), table, change);
            }
            boolean describes = sizes.mustDescribe(change.transactionId(), change.size());
            count(table, change.operation(), change.size(), change.transactionId(), change.time());
            if (describes) {
                sizes.describe(change);
            }
        }

        private void noteKey(long key, TableStats.Part table, Outline change) {
            if (table.key.length > 0 && key != Fingerprint.UNDECODABLE) {
                keys = keysEnd < keys.length ? keys : Arrays.copyOf(keys, 2 * keysEnd);
                keys[keysEnd++] = Fingerprint.combine(key, table.table.name().hashCode());
                keys[keysEnd++] = HotKeys.place(change.seqno(), change.rba());
            }
        }

        private void deliverOrder() {
            int[] numbers = new int[inOrder.size()];
            for (TableStats.Part table : inOrder) {
                numbers[table.number] = ties.numberOf(table.table.name());
            }
            order[0] &= firstTransaction == lastTransaction ? ~1 : ~0;
            for (int at = 0; at < taken; at++) {
                ties.add(numbers[order[at] >> 1], (order[at] & 1) == 1);
            }
            lastTransaction = taken == 0 ? lastTransaction : ownLastTransaction;
        }

        private void count(TableStats.Part table, Operation operation, long size, long transaction, long time) {
            order = taken < order.length ? order : Arrays.copyOf(order, 2 * order.length);
            order[(int) taken] = table.number << 1 | (Long.signum(transaction ^ ownLastTransaction) & 1);
            ownLastTransaction = transaction;
            taken++;
            takenBytes += size;
            table.count(operation, size);
            sizes.add(transaction, size, table);
            if (time != lastSeen || runsEnd == 0) {
                noteTime(time);
            }
            runs[runsEnd - 1]++;
        }

        private void noteTime(long time) {
            lastSeen = time;
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
            if (runsEnd == 0 || time < runs[runsEnd - 2] || time - runs[runsEnd - 2] >= MICROS) {
                runs = runsEnd < runs.length ? runs : Arrays.copyOf(runs, 2 * runsEnd);
                runs[runsEnd] = time - Math.floorMod(time, MICROS);
                runsEnd += 2;
            }
        }

        @Override
        public long weight() {
            return 8L * (runsEnd + keysEnd) + 4 * taken;
        }

        @Override
        public boolean deliver() {
            unjudged.addAll(ownUnjudged);
            unreadable.addAll(ownUnreadable);
            for (TableStats.Part table : inOrder) {
                tables.computeIfAbsent(table.table.name(), absent -> new TableStats(table.table))
                        .addAll(table);
            }
            rate.addAll(runs, runsEnd);
            deliverOrder();
            for (int at = 0; at < keysEnd; at += 2) {
                hotKeys.add(keys[at], keys[at + 1]);
            }
            ownOthers.forEach((type, count) -> others.merge(type, count, Long::sum));
            sizes.deliver();
            changes += taken;
            bytes += takenBytes;
            firstTime = Math.min(firstTime, earliest);
            lastTime = Math.max(lastTime, latest);
            return changes != limit;
        }
    }
}

package io.ggtrail.cli.survey;

import io.ggtrail.cli.export.SelectingBatch;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Section;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.table.Table;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What a selection of a trail holds. With a limit, the scan must run on one thread. */
public final class Stats {
    private static final long MICROS = 1_000_000;

    private final Selection selection;
    private final Report report;
    private final Rate rate;
    private final long limit;
    private final Map<String, TableStats> tables = new HashMap<>();
    private final Map<Integer, Long> others = new TreeMap<>();
    private final TransactionSizes transactions = new TransactionSizes();
    private long changes;
    private long bytes;
    private long firstTime = Long.MAX_VALUE;
    private long lastTime = Long.MIN_VALUE;

    public Stats(Selection selection, Report report, long intervalSeconds, ZoneId zone, long limit) {
        this.selection = selection;
        this.report = report;
        this.rate = new Rate(intervalSeconds, zone);
        this.limit = limit;
    }

    public Batch batch() {
        return new Stretch();
    }

    public long changes() {
        return changes;
    }

    public Map<String, @Nullable Object> totals(LongFunction<String> times) {
        return Json.object(
                "changes",
                changes,
                "bytes",
                bytes,
                "transactions",
                transactions.count(),
                "key_changes",
                tables.values().stream().mapToLong(table -> table.keyChanges).sum(),
                "first_time",
                changes == 0 ? null : times.apply(firstTime),
                "last_time",
                changes == 0 ? null : times.apply(lastTime));
    }

    public List<Section> sections(LongFunction<String> times) {
        Section counts = new Section(
                "tables", "Changes by table and operation", "table", "op", "changes", "bytes", "key_changes");
        Section coverage = new Section(
                "coverage",
                "Image coverage (rebuilding a row needs whole updates; conflict resolution needs before images and a real key)",
                "table",
                "real_key",
                "key",
                "updates_without_before",
                "absent_from_updates",
                "absent_from_before_images",
                "absent_from_deletes");
        new TreeMap<>(tables).forEach((name, table) -> {
            for (Operation operation : Operation.values()) {
                if (table.changes(operation) > 0) {
                    counts.add(
                            name,
                            operation,
                            table.changes(operation),
                            table.bytes(operation),
                            operation == Operation.UPDATE ? table.keyChanges : 0);
                }
            }
            if (table.table.isDefined()) {
                coverage.add(
                        name,
                        table.table.hasRealKey(),
                        table.table.keyColumns(),
                        table.updatesWithoutBefore,
                        table.absentFromUpdates,
                        table.absentFromBeforeImages,
                        table.absentFromDeletes);
            }
        });
        Section largest = new Section(
                "largest_transactions",
                "Largest transactions",
                "seqno",
                "rba",
                "changes",
                "bytes",
                "csn",
                "xid",
                "commit_ts",
                "tables");
        for (TransactionSizes.Size size : transactions.largest()) {
            Transaction transaction = size.transaction;
            largest.add(
                    transaction.start().seqno(),
                    transaction.start().rba(),
                    size.changes,
                    size.bytes,
                    transaction.csn(),
                    transaction.xid(),
                    times.apply(size.time),
                    size.tables);
        }
        Section records = new Section("other_records", "Records that are not changes", "type", "io_type", "records");
        others.forEach((type, count) -> records.add(RecordType.of(type).label(), type, count));
        return List.of(counts, rate.section(times), largest, coverage, records);
    }

    private final class Stretch extends SelectingBatch {
        private final IdentityHashMap<Table, TableStats.Part> byTable = new IdentityHashMap<>();
        private final List<TableStats.Part> inOrder = new ArrayList<>();
        private final TransactionSizes.Part sizes = transactions.new Part();

        /** Runs of changes within one second: its start as a trail time, then how many. */
        private long[] runs = new long[64];

        private int runsEnd;
        private long taken;
        private long takenBytes;
        private long earliest = Long.MAX_VALUE;
        private long latest = Long.MIN_VALUE;

        Stretch() {
            super(Stats.this.selection, Stats.this.report);
        }

        @Override
        protected void take(ChangeCursor change) {
            if (limit != Long.MAX_VALUE && changes + taken == limit) {
                return;
            }
            taken++;
            takenBytes += change.size();
            TableStats.Part table = byTable.get(change.definition());
            if (table == null) {
                table = new TableStats.Part(change.definition());
                byTable.put(table.table, table);
                inOrder.add(table);
            }
            table.add(change, shortfalls);
            sizes.add(change, table);
            noteTime(change.time());
        }

        private void noteTime(long time) {
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
            if (runsEnd == 0 || time < runs[runsEnd - 2] || time - runs[runsEnd - 2] >= MICROS) {
                runs = runsEnd < runs.length ? runs : Arrays.copyOf(runs, 2 * runsEnd);
                runs[runsEnd] = time - Math.floorMod(time, MICROS);
                runsEnd += 2;
            }
            runs[runsEnd - 1]++;
        }

        @Override
        public long weight() {
            return 8L * runsEnd;
        }

        @Override
        protected @Nullable Position handOver() {
            for (TableStats.Part table : inOrder) {
                tables.computeIfAbsent(table.table.name(), absent -> new TableStats(table.table))
                        .addAll(table);
            }
            for (int run = 0; run < runsEnd; run += 2) {
                rate.add(TrailTime.toInstant(runs[run]).getEpochSecond(), runs[run + 1]);
            }
            otherRecords().forEach((type, count) -> others.merge(type, count, Long::sum));
            sizes.deliver();
            changes += taken;
            bytes += takenBytes;
            firstTime = Math.min(firstTime, earliest);
            lastTime = Math.max(lastTime, latest);
            return changes == limit ? Position.END : null;
        }
    }
}

package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.analysis.HotKeys;
import io.ggtrail.format.analysis.Stats;
import io.ggtrail.format.analysis.TableStats;
import io.ggtrail.format.analysis.TableTies;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordType;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A trail's statistics as the tables of a report. */
public final class StatsSections {
    private final Stats stats;
    private final Trail trail;
    private final LongFunction<String> times;

    public StatsSections(Stats stats, Trail trail, LongFunction<String> times) {
        this.stats = stats;
        this.trail = trail;
        this.times = times;
    }

    public Map<String, @Nullable Object> totals() {
        boolean any = stats.changes() > 0;
        return Json.object(
                "changes", stats.changes(),
                "bytes", stats.bytes(),
                "transactions", stats.transactions(),
                "key_changes",
                        stats.tables().values().stream()
                                .mapToLong(TableStats::keyChanges)
                                .sum(),
                "first_time", any ? times.apply(stats.firstTime()) : null,
                "last_time", any ? times.apply(stats.lastTime()) : null);
    }

    /** Without whole transactions, tables that commit together could pass for independent, so those sections stay empty. */
    public List<Section> sections(boolean wholeTransactions) {
        Section groups = groups(wholeTransactions ? stats.ties().groups() : List.of());
        Section pairs = pairs(wholeTransactions ? stats.ties().closest() : List.of());
        return List.of(counts(), rate(), largest(), hotKeys(), groups, pairs, coverage(), otherRecords());
    }

    private Section counts() {
        Section section = new Section(
                "tables", "Changes by table and operation", "table", "op", "changes", "bytes", "key_changes");
        stats.tables().forEach((name, table) -> {
            for (Operation operation : Operation.values()) {
                if (table.changes(operation) > 0) {
                    section.add(
                            name,
                            operation,
                            table.changes(operation),
                            table.bytes(operation),
                            operation == Operation.UPDATE ? table.keyChanges() : 0);
                }
            }
        });
        return section;
    }

    private Section rate() {
        String interval = stats.rate().interval().toString().substring(2).toLowerCase(Locale.ROOT);
        Section section = new Section("rate", "Changes per " + interval, "from", "changes");
        stats.rate().changes().forEach((start, changes) -> section.add(times.apply(TrailTime.of(start)), changes));
        return section;
    }

    private Section largest() {
        Section section = new Section(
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
        for (Stats.LargeTransaction large : stats.largest()) {
            Transaction transaction = large.transaction();
            section.add(
                    transaction.start().seqno(),
                    transaction.start().rba(),
                    large.changes(),
                    large.bytes(),
                    transaction.csn(),
                    transaction.xid(),
                    times.apply(large.time()),
                    large.tables());
        }
        return section;
    }

    private Section hotKeys() {
        Section section = new Section("hot_keys", "Keys with the most changes", "table", "key", "changes", "exact");
        List<HotKeys.Hot> hottest = stats.hotKeys().hottest();
        Map<Position, Seek.Found> found = new Seek(trail)
                .findAll(hottest.stream().map(HotKeys.Hot::position).toList(), refusal -> {
                    throw refusal;
                });
        for (HotKeys.Hot hot : hottest) {
            Change change =
                    requireNonNull(requireNonNull(found.get(hot.position())).change());
            section.add(
                    change.table().name(),
                    RowText.of(change.table().keyColumns(), change::value),
                    hot.changes(),
                    hot.exact());
        }
        return section;
    }

    private Section groups(Collection<List<String>> groups) {
        Section section = new Section(
                "table_groups", "Groups of tables that share no transaction with another group", "changes", "tables");
        Map<String, TableStats> tables = stats.tables();
        for (List<String> group : groups) {
            long changes = 0;
            for (String table : group) {
                changes += requireNonNull(tables.get(table)).changes();
            }
            section.add(changes, group);
        }
        section.rows().sort(Comparator.comparingLong(row -> -Section.number(row, 0)));
        return section;
    }

    private static Section pairs(List<TableTies.Pair> closest) {
        Section section = new Section(
                "table_pairs", "Tables that commit together most often", "table", "other_table", "transactions");
        closest.forEach(pair -> section.add(pair.table(), pair.other(), pair.transactions()));
        return section;
    }

    private Section coverage() {
        Section section = new Section(
                "coverage",
                "Image coverage (rebuilding a row needs whole updates; conflict resolution needs before images and a real key)",
                "table",
                "real_key",
                "key",
                "updates_without_before",
                "absent_from_updates",
                "absent_from_before_images",
                "absent_from_deletes");
        stats.tables().forEach((name, table) -> {
            if (table.table().isDefined()) {
                section.add(
                        name,
                        table.table().hasRealKey(),
                        table.table().keyColumns(),
                        table.updatesWithoutBefore(),
                        table.absentFromUpdates(),
                        table.absentFromBeforeImages(),
                        table.absentFromDeletes());
            }
        });
        return section;
    }

    private Section otherRecords() {
        Section section = new Section("other_records", "Records that are not changes", "type", "io_type", "records");
        stats.otherRecords()
                .forEach((type, count) -> section.add(RecordType.of(type).label(), type, count));
        return section;
    }
}

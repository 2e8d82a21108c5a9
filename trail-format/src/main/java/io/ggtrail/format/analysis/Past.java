package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The past of some rows, or of whole tables: each version, or each row at one moment. It reads the trail once, and again
 * where the keys asked for were changed. What doesn't fit in memory waits in a temporary file until it is closed.
 */
public final class Past implements AutoCloseable {
    private final RowKeys keys;
    private final @Nullable AskedRows asked;
    private final Overlaps overlaps;
    private final Tally unjudged;
    private final MomentWatch.@Nullable Cut cut;
    private final RowChanges changes;
    private final Function<String, TableTimeline> timelines;
    private @Nullable TableTimeline timeline;

    /**
     * Reads the trail.
     *
     * @param scan of the whole trail
     * @param selection by tables, and perhaps by keys
     * @param keys what identifies a row
     * @param moment the one for {@link #forEachRow}
     */
    public Past(TrailScan scan, Selection selection, RowKeys keys, @Nullable Moment moment) {
        this.keys = keys;
        this.asked = selection.hasKeys() ? new AskedRows(keys, selection) : null;
        RowChanges matches = new RowChanges(keys, asked != null ? asked : change -> {});
        RowFeed feed = RowFeed.of(keys, selection, matches);
        MomentWatch watch = moment == null ? null : new MomentWatch(moment);
        this.overlaps = Overlaps.during(
                scan.alsoReportingTo(matches::note), () -> watch == null ? feed.batch() : watch.watching(feed.batch()));
        this.unjudged = feed.unjudged;
        this.cut = watch == null ? null : watch.cut(scan.trail());
        if (asked == null || asked.isComplete()) {
            this.changes = matches;
        } else {
            matches.close();
            this.changes = followKeys(scan, keys, asked);
        }
        this.timelines = changes.timelines(scan.trail());
    }

    private static RowChanges followKeys(TrailScan scan, RowKeys keys, AskedRows asked) {
        KeyLinks links = new KeyLinks();
        RowChanges changes = read(scan, keys, asked, links);
        if (!links.extend(asked.prints)) {
            return changes;
        }
        changes.close();
        return read(scan, keys, asked, null);
    }

    private static RowChanges read(TrailScan scan, RowKeys keys, AskedRows asked, @Nullable KeyLinks links) {
        RowChanges changes = new RowChanges(keys, change -> {});
        scan.silently()
                .alsoReportingTo(changes::note)
                .run(RowFeed.ofKeys(keys, asked.tables, asked.prints, links, changes)::batch);
        return changes;
    }

    /** Every version of each row that ever had one of the keys. Those of one row are in order; a truncate may come repeatedly. */
    public void forEachVersion(Consumer<Version> action) {
        AskedRows some = asked == null || asked.isComplete() ? null : asked;
        Set<Position> rows = new HashSet<>();
        if (some != null) {
            readVersions((row, version) -> {
                if (row != null
                        && version.effect() != Effect.COPY
                        && version.effect() != Effect.ABANDONED
                        && some.touches(version.change())) {
                    rows.add(row);
                }
            });
        }
        readVersions((row, version) -> {
            if (some == null || row == null || rows.contains(row) || some.touches(version.change())) {
                action.accept(version);
            }
        });
    }

    private void readVersions(BiConsumer<@Nullable Position, Version> taker) {
        read((line, table) -> new Versions(table, keys, overlaps, taker));
    }

    /** Each key at the moment, a few thousand of one table at a time. Tables that may have no key are left out. */
    public void forEachRow(Consumer<List<RowState>> action) {
        read((line, table) -> new Snapshot(line, table, keys, requireNonNull(cut, "no moment was given"), states -> {
            states.removeIf(state -> !isAsked(state));
            if (!states.isEmpty()) {
                action.accept(states);
            }
        }));
    }

    private boolean isAsked(RowState state) {
        if (asked == null || asked.isComplete()) {
            return true;
        }
        List<String> names = state.key().keySet().stream().map(Column::name).toList();
        List<@Nullable String> values = new ArrayList<>();
        state.key().forEach((column, value) -> values.add(RowKeys.canonical(column, value.text())));
        return asked.holds(new RowKey(state.table().name(), names, values));
    }

    private void read(BiFunction<TableTimeline, TableAccount, Ledger.Reader> readers) {
        changes.forEach(table -> {
            TableTimeline line = timeline != null && timeline.table.equals(table) ? timeline : timelines.apply(table);
            timeline = line;
            return new Ledger(line, keys, overlaps, readers);
        });
    }

    /** The last definition of each selected table that has a change. */
    public Collection<Table> tables() {
        return Collections.unmodifiableCollection(changes.definitions().values());
    }

    /** The names of those among them that {@link #forEachRow} leaves out. */
    public List<String> keylessTables() {
        return tables().stream()
                .filter(table -> !keys.isUnique(table) && (asked == null || asked.tables.contains(table.name())))
                .map(Table::name)
                .toList();
    }

    /** The DDL on one of the tables that may have removed, brought or altered rows. */
    public List<Change> ddlOnRowsOf(Table table) {
        return timelines.apply(table.name()).entries.stream()
                .filter(entry -> entry.impact() == DdlStatement.Impact.MAY_CHANGE_ROWS)
                .map(entry -> requireNonNull(entry.change()))
                .toList();
    }

    /** The table's last truncate before the moment, if the trail shows every row that has come since; else null. */
    public @Nullable Change truncateOf(String table) {
        Change truncate = null;
        for (TableTimeline.Entry entry : timelines.apply(table).entries) {
            if (entry.position().isBefore(requireNonNull(cut).latest())
                    && !entry.defines()
                    && entry.impact() != DdlStatement.Impact.RESHAPES) {
                truncate = entry.impact() == DdlStatement.Impact.EMPTIES
                                && overlaps.effectOf(requireNonNull(entry.change())) == Effect.APPLIED
                        ? entry.change()
                        : null;
            }
        }
        return truncate;
    }

    /** How far the versions or the rows have been given, from 0 to 1. */
    public double progress() {
        return changes.progress();
    }

    public boolean startsAfterMoment() {
        return requireNonNull(cut).earliest() == null;
    }

    public boolean endsBeforeMoment() {
        return requireNonNull(cut).latest().equals(Position.END);
    }

    public Overlaps overlaps() {
        return overlaps;
    }

    /** The changes that lack a column by which keys were asked for. */
    public Tally unjudged() {
        return unjudged;
    }

    /** The changes that may concern any row, since their key cannot be read. */
    public Tally unreadable() {
        return changes.unreadable;
    }

    @Override
    public void close() {
        changes.close();
    }
}

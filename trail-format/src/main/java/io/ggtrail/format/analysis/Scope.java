package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a script must know of its selection before its first line: which tables it changes, and what was sent twice. */
public final class Scope {
    final Selection selection;
    final Range range;
    final long limit;
    final Overlaps overlaps;
    final TableEvents events;

    private final Set<String> tables = new TreeSet<>();
    private final Set<String> truncatedByDdl = new HashSet<>();
    private @Nullable Position first;
    private long selected;

    /**
     * Reads the trail once, and reports no problem.
     *
     * @param scan its range is that of the selection
     * @param selection which changes the script is for
     * @param limit how many of them at most
     * @param forUndo whether changes behind the range matter
     */
    public Scope(TrailScan scan, Selection selection, long limit, boolean forUndo) {
        this.selection = selection;
        this.range = scan.range();
        this.limit = limit;
        // The first copy of a selected transaction may lie anywhere before the range.
        Range read = forUndo ? Range.ALL : new Range(Position.START, range.to());
        this.overlaps = Overlaps.during(scan.silently().within(read), () -> new Stretch(forUndo));
        if (!truncatedByDdl.isEmpty() && !forUndo && (!read.isAll() || selected >= limit)) {
            scan.silently().within(Range.ALL).run(() -> Batch.NOTHING);
        }
        this.events = new TableEvents(Set.copyOf(tables), TableEvents.tablesOf(scan.trail()));
        truncatedByDdl.stream()
                .map(events::onlyTableNamed)
                .filter(Objects::nonNull)
                .filter(selection::selects)
                .forEach(tables::add);
    }

    /** The tables whose rows the selected changes touch. */
    public Set<String> tables() {
        return Collections.unmodifiableSet(tables);
    }

    /** The first selected change; null if there is none. */
    public @Nullable Position first() {
        return first;
    }

    public Overlaps overlaps() {
        return overlaps;
    }

    /** The table that a truncate certainly empties, and nothing else, whether it came as DDL or not; else null. */
    public @Nullable String truncatedBy(ChangeView change) {
        if (change.operation() == Operation.TRUNCATE) {
            return change.table().hasName() ? change.table().name() : null;
        }
        return isTruncatingDdl(change) ? events.onlyTableNamed(change.table().name()) : null;
    }

    private static boolean isTruncatingDdl(ChangeView change) {
        return change.operation() == Operation.DDL && new DdlStatement(change.ddl()).truncates();
    }

    Verdict test(ChangeCursor change) {
        return range.isAll() || (range.holds(change) && !range.endsBefore(change))
                ? selection.test(change)
                : Verdict.NO;
    }

    boolean rulesOut(PlainChange change) {
        return range.startsAfter(change) || range.endsBefore(change) || selection.screen(change) == Verdict.NO;
    }

    private final class Stretch implements Batch {
        /** A selected change, with how many came before it in this stretch. */
        private record Sighting(long index, Position position, String table, boolean ddl) {}

        private final boolean readsOn;
        private final List<Sighting> sightings = new ArrayList<>();
        private final Set<Table> seen = new HashSet<>();
        private long count;

        Stretch(boolean readsOn) {
            this.readsOn = readsOn;
        }

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return this::skim;
        }

        private boolean skim(PlainChange change) {
            return (limit == Long.MAX_VALUE && seen.contains(change.definition())) || rulesOut(change);
        }

        @Override
        public void add(ChangeCursor change) {
            Table table = change.definition();
            boolean news = !seen.contains(table);
            if ((news || limit != Long.MAX_VALUE) && test(change) == Verdict.YES) {
                boolean ddl = change.operation() == Operation.DDL;
                if (ddl
                        ? isTruncatingDdl(change)
                        : news && change.state() != TransactionState.ABANDONED && seen.add(table)) {
                    sightings.add(new Sighting(count, change.position(), table.name(), ddl));
                }
                count++;
            }
        }

        @Override
        public long weight() {
            return 100L * sightings.size();
        }

        @Override
        public boolean deliver() {
            for (Sighting sighting : sightings) {
                if (sighting.index < limit - selected) {
                    first = requireNonNullElse(first, sighting.position);
                    (sighting.ddl ? truncatedByDdl : tables).add(sighting.table);
                }
            }
            selected += count;
            return readsOn || selected < limit;
        }
    }
}

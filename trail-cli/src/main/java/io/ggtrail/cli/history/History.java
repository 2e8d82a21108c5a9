package io.ggtrail.cli.history;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stories of any number of changes in one pass over the trail, or in two if their keys were changed from or to
 * others. Memory grows with the number of changes asked about, not with the length of their histories.
 */
public final class History {
    public static final int DEFAULT_LIMIT = 20;

    /** Chains are followed among this many key changes of the tables concerned. */
    private static final int MAX_KEY_CHANGES = 20_000_000;

    private final RowKeys keys;
    private final int limit;
    private final @Nullable Position checkpoint;
    private Breaks breaks = new Breaks();

    /** {@code limit} bounds the earlier and the later changes kept for each story. */
    public History(RowKeys keys, int limit, @Nullable Position checkpoint) {
        this.keys = keys;
        this.limit = limit;
        this.checkpoint = checkpoint;
    }

    /** Where the last {@link #trace} could not see. */
    public Breaks breaks() {
        return breaks;
    }

    /** The story of each change, by its position. */
    public Map<Position, Story> trace(TrailScan scan, Collection<Change> changes) {
        Set<RowKey> wanted = new HashSet<>();
        for (Change change : changes) {
            Stream.of(keys.newKey(change), keys.changesKey(change) ? keys.oldKey(change) : null)
                    .filter(Objects::nonNull)
                    .forEach(wanted::add);
        }
        Pass pass = new Pass(changes, wanted, null);
        if (!wanted.isEmpty()) {
            pass.run(scan);
        }
        LongPredicate linked = pass.links.reachableFrom(wanted);
        if (linked != null) {
            pass = new Pass(changes, wanted, linked);
            pass.run(scan);
        }
        breaks = pass.timelines.breaks;
        return pass.timelines.stories;
    }

    private final class Pass {
        final Timelines timelines;
        final KeyLinks links = new KeyLinks(MAX_KEY_CHANGES);

        private final Keys wanted;
        private final @Nullable LongPredicate linked;
        private final Set<String> tables = new HashSet<>();
        private final PerTable<Boolean> concerned;
        private final Map<String, Table> definitions = new HashMap<>();

        Pass(Collection<Change> changes, Set<RowKey> wantedKeys, @Nullable LongPredicate linked) {
            this.timelines = new Timelines(keys, limit, checkpoint, changes);
            this.wanted = new Keys(wantedKeys.stream().map(RowKey::toKey).toList());
            this.linked = linked;
            wantedKeys.forEach(key -> tables.add(key.table()));
            this.concerned = new PerTable<>(table -> !table.hasName() || tables.contains(table.name()));
        }

        void run(TrailScan scan) {
            scan.alsoReportingTo(timelines.breaks::add).run(Stretch::new);
            timelines.finish();
        }

        /** Workers choose and copy; the order-dependent work waits for delivery. */
        private final class Stretch implements Batch {
            private final List<Runnable> steps = new ArrayList<>();
            private final Set<Table> seen = Collections.newSetFromMap(new IdentityHashMap<>());
            private long weight;

            @Override
            public void add(ChangeCursor cursor) {
                Table table = cursor.definition();
                if (!concerned.get(table)) {
                    return;
                }
                if (table.isDefined() && seen.add(table)) {
                    Position position = cursor.position();
                    steps.add(() -> noteDefinition(table, position));
                }
                Verdict verdict = cursor.operation() == Operation.TRUNCATE ? Verdict.YES : wanted.test(cursor);
                if (linked == null ? keys.mayChangeKey(cursor) : verdict == Verdict.NO) {
                    verdict = followKeyChange(cursor, verdict);
                }
                if (verdict != Verdict.NO) {
                    keep(Change.of(cursor), verdict);
                }
            }

            private Verdict followKeyChange(ChangeCursor cursor, Verdict verdict) {
                long from = KeyLinks.hash(cursor, keys, true);
                long to = KeyLinks.hash(cursor, keys, false);
                if (linked != null) {
                    return linked.test(from) || linked.test(to) ? Verdict.YES : verdict;
                }
                steps.add(() -> links.add(from, to));
                weight += 48;
                return verdict;
            }

            private void keep(Change change, Verdict verdict) {
                weight += change.weight();
                if (verdict == Verdict.YES) {
                    steps.add(() -> timelines.accept(change));
                } else if (change.state() != TransactionState.ABANDONED) {
                    steps.add(() -> timelines.breaks.addUnjudged(
                            change,
                            requireNonNullElse(
                                    Shortfalls.whyUnreadable(change),
                                    "a change to this table does not carry its key")));
                }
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

        private void noteDefinition(Table table, Position position) {
            Table earlier = definitions.put(table.name(), table);
            if (earlier != null && !earlier.hasSameShape(table)) {
                timelines.breaks.addRedefinition(table.name(), position);
            }
        }
    }
}

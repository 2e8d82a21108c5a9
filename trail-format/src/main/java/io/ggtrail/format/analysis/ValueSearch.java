package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds, in one pass, the changes that share some values with any number of given ones. */
final class ValueSearch {

    /** What ties a given change to others. Equal relations share their work. */
    interface Relation {

        /** Null if rows of these two tables have no such tie. */
        @Nullable
        Pairing between(Table own, Table other);

        /** Whether the given change is taken with its old values. The others match by their old or their new ones. */
        boolean byOldValues();

        /** Whether to keep one more change, beside that many with the same values. */
        boolean keeps(Change change, int kept);
    }

    /** Columns of the given change, and those of another that must equal them. */
    record Pairing(List<Column> own, List<Column> other) {

        long print(Change change, boolean old) {
            return KeyPrints.of(own.toArray(new Column[0]), column -> change.fingerprint(column, old));
        }

        boolean holds(Change given, boolean old, Change found) {
            return holds(old ? given::lookupValue : given::value, found::value)
                    || holds(old ? given::lookupValue : given::value, found::lookupValue);
        }

        private boolean holds(Function<Column, Value> given, Function<Column, Value> found) {
            return IntStream.range(0, own.size()).allMatch(index -> {
                String text = given.apply(own.get(index)).text();
                return text != null
                        && other.get(index)
                                .isEqual(text, found.apply(other.get(index)).text());
            });
        }
    }

    private record Group(Relation relation, Table table) {}

    /** What one group looks for in one definition, and what it found. */
    private record Probe(Relation relation, Pairing pairing, Map<Long, List<Change>> byPrint) {}

    private final Map<Group, List<Change>> given = new HashMap<>();
    private final Map<Group, Queue<Probe>> probes = new ConcurrentHashMap<>();

    void add(Relation relation, Change change) {
        given.computeIfAbsent(new Group(relation, change.table()), absent -> new ArrayList<>())
                .add(change);
    }

    void run(TrailScan scan) {
        Map<Table, List<Probe>> byTable = new ConcurrentHashMap<>();
        if (!given.isEmpty()) {
            scan.run(() -> new Stretch(table -> byTable.computeIfAbsent(table, this::probesFor)));
        }
    }

    /** After the run: what was kept for a given change, a list in trail order for each definition. Not yet confirmed by value. */
    List<Map.Entry<Pairing, List<Change>>> found(Relation relation, Change change) {
        List<Map.Entry<Pairing, List<Change>>> found = new ArrayList<>();
        for (Probe probe : probes.getOrDefault(new Group(relation, change.table()), new ArrayDeque<>())) {
            found.add(Map.entry(
                    probe.pairing,
                    probe.byPrint.getOrDefault(probe.pairing.print(change, relation.byOldValues()), List.of())));
        }
        return found;
    }

    private List<Probe> probesFor(Table other) {
        List<Probe> made = new ArrayList<>();
        given.forEach((group, changes) -> {
            Pairing pairing = other.isDefined() ? group.relation.between(group.table, other) : null;
            if (pairing != null) {
                Probe probe = new Probe(group.relation, pairing, new HashMap<>());
                changes.forEach(change -> probe.byPrint.putIfAbsent(
                        pairing.print(change, group.relation.byOldValues()), new ArrayList<>(0)));
                probe.byPrint.remove(Fingerprint.UNDECODABLE);
                probes.computeIfAbsent(group, absent -> new ConcurrentLinkedQueue<>())
                        .add(probe);
                made.add(probe);
            }
        });
        return made;
    }

    private static final class Stretch implements Batch {

        private record Hit(Relation relation, List<Change> kept, Change change) {}

        private final Function<Table, List<Probe>> probes;
        private final List<Hit> hits = new ArrayList<>();
        private long weight;

        Stretch(Function<Table, List<Probe>> probes) {
            this.probes = probes;
        }

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return probes.apply(table).isEmpty() ? PlainChange.ANY : change -> false;
        }

        @Override
        public void add(ChangeCursor change) {
            for (Probe probe : change.operation().hasRow() ? probes.apply(change.definition()) : List.<Probe>of()) {
                Column[] columns = probe.pairing.other.toArray(new Column[0]);
                long after = KeyPrints.of(columns, column -> change.fingerprint(column, false));
                long before = KeyPrints.of(columns, column -> change.fingerprint(column, true));
                take(probe, after, change);
                if (before != after) {
                    take(probe, before, change);
                }
            }
        }

        private void take(Probe probe, long print, ChangeCursor change) {
            List<Change> kept = probe.byPrint.get(print);
            if (kept != null && change.state() != TransactionState.ABANDONED) {
                Change copy = Change.of(change);
                weight += copy.weight();
                hits.add(new Hit(probe.relation, kept, copy));
            }
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public boolean deliver() {
            for (Hit hit : hits) {
                if (hit.relation.keeps(hit.change, hit.kept.size())) {
                    hit.kept.add(hit.change);
                }
            }
            return true;
        }
    }
}

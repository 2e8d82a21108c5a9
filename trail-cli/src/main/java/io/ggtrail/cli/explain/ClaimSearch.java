package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.ggtrail.cli.exceptions.ClaimedKey;
import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Searches one pass over a trail for the records of many exceptions. Each is filed under a hash of its most telling
 * claims, so a change costs one look-up for each kind of row and not one for each row.
 */
final class ClaimSearch {
    /**
     * What exceptions of one kind share.
     *
     * @param keyColumns the key's column names; null if there is no key, or something more telling
     */
    private record Kind(
            ClaimIndex.Identifiers identifiers,
            @Nullable String table,
            boolean tableMayBeTarget,
            boolean keyOfTarget,
            Set<Operation> operations,
            @Nullable List<String> keyColumns) {
        static Kind of(Claims claims) {
            Set<Operation> operations = EnumSet.allOf(Operation.class);
            operations.removeIf(actual -> claims.operation() == null
                    ? !claims.errorAllows(actual)
                    : actual != claims.operation() && actual != Operation.UPSERT);
            Key key = claims.logPosition() == null && claims.rowid() == null ? claims.key() : null;
            return new Kind(
                    ClaimIndex.Identifiers.of(claims),
                    claims.table(),
                    claims.tableMayBeTarget(),
                    claims.keyOfTarget(),
                    operations,
                    key == null ? null : key.columns());
        }
    }

    /** Tables in which a key's columns have the same types share their indexes. */
    private record Typed(Kind kind, List<Column.@Nullable Kind> types) {}

    /** An index, and its columns in one table. */
    private record Lookup(Set<Operation> operations, ClaimIndex index, List<Column> columns) {}

    private record Hit(Candidates candidates, Change change, boolean vague) {}

    private final Map<Claims, Candidates> found = new HashMap<>();
    private final Map<Kind, List<Claims>> byKind = new HashMap<>();
    private final Map<Typed, List<ClaimIndex>> indexes = new ConcurrentHashMap<>();

    /** The candidates for these claims, which {@link #run} fills. */
    Candidates add(Claims claims) {
        return found.computeIfAbsent(claims, absent -> {
            byKind.computeIfAbsent(Kind.of(claims), kind -> new ArrayList<>()).add(claims);
            return new Candidates();
        });
    }

    void run(TrailScan scan) {
        if (found.isEmpty()) {
            return;
        }
        Map<Table, List<Lookup>> byTable = new ConcurrentHashMap<>();
        Function<Table, List<Lookup>> lookups = table ->
                requireNonNullElseGet(byTable.get(table), () -> byTable.computeIfAbsent(table, this::lookupsFor));
        scan.run(() -> new Batch() {
            private final List<Hit> hits = new ArrayList<>();

            @Override
            public Predicate<PlainChange> sieve(Table table) {
                List<Lookup> applicable = lookups.apply(table);
                return applicable.isEmpty() ? PlainChange.ANY : change -> ruleOut(applicable, change);
            }

            private boolean ruleOut(List<Lookup> applicable, PlainChange change) {
                for (Lookup lookup : applicable) {
                    if (lookup.operations.contains(change.operation())
                            && !lookup.index.rulesOut(change, lookup.columns)) {
                        return false;
                    }
                }
                return true;
            }

            @Override
            public void add(ChangeCursor change) {
                List<Lookup> applicable = lookups.apply(change.definition());
                for (int index = 0; index < applicable.size(); index++) {
                    match(change, applicable.get(index), hits);
                }
            }

            @Override
            public long weight() {
                return 1000L * hits.size();
            }

            @Override
            public boolean deliver() {
                for (Hit hit : hits) {
                    hit.candidates.add(hit.change);
                    hit.candidates.vague |= hit.vague;
                }
                return true;
            }
        });
    }

    private List<Lookup> lookupsFor(Table table) {
        List<Lookup> lookups = new ArrayList<>();
        byKind.forEach((kind, members) -> {
            if (!members.get(0).allow(table)) {
                return;
            }
            List<@Nullable Column> columns =
                    kind.keyColumns == null ? new ArrayList<>() : ClaimedKey.comparedColumns(members.get(0), table);
            if (kind.table == null
                    && !kind.identifiers.any()
                    && columns.stream().allMatch(Objects::isNull)) {
                return;
            }
            Column.@Nullable Kind[] types = new Column.Kind[columns.size()];
            for (int place = 0; place < types.length; place++) {
                Column column = columns.get(place);
                types[place] = column == null ? null : column.kind();
            }
            for (ClaimIndex index : indexes.computeIfAbsent(
                    new Typed(kind, Arrays.asList(types)), absent -> index(kind, members, columns))) {
                // Where no table is named, a key that can't be a value of this one is about another.
                if (kind.table != null || !index.isVague()) {
                    lookups.add(new Lookup(kind.operations, index, at(index.places(), columns)));
                }
            }
        });
        return lookups;
    }

    /** An index for each set of values that can be read; nearly always there is one. */
    private static List<ClaimIndex> index(Kind kind, List<Claims> members, List<@Nullable Column> columns) {
        Map<List<Integer>, List<Claims>> byReadable = new HashMap<>();
        for (Claims claims : members) {
            List<Integer> readable = new ArrayList<>(columns.size());
            for (int place = 0; place < columns.size(); place++) {
                Column column = columns.get(place);
                if (column != null
                        && ClaimedKey.isReadable(
                                column, requireNonNull(claims.key()).values().get(place))) {
                    readable.add(place);
                }
            }
            byReadable.computeIfAbsent(readable, absent -> new ArrayList<>()).add(claims);
        }
        List<ClaimIndex> made = new ArrayList<>();
        byReadable.forEach(
                (places, those) -> made.add(new ClaimIndex(kind.identifiers, those, places, at(places, columns))));
        return made;
    }

    private static List<Column> at(List<Integer> places, List<@Nullable Column> columns) {
        return places.stream().map(place -> requireNonNull(columns.get(place))).toList();
    }

    @SuppressWarnings("ReferenceEquality") // One bucket, found twice.
    private void match(ChangeCursor change, Lookup lookup, List<Hit> hits) {
        if (!lookup.operations.contains(change.operation())) {
            return;
        }
        Queue<Claims> byNew = lookup.index.find(change, lookup.columns, false, false);
        Queue<Claims> byOld = change.operation() == Operation.UPDATE && !lookup.columns.isEmpty()
                ? lookup.index.find(change, lookup.columns, true, false)
                : null;
        if (byNew == null && byOld == null) {
            return;
        }
        // If one of the two keys doesn't decode, an exception can be in both buckets.
        Set<Candidates> fitting = new HashSet<>();
        addFitting(change, byNew, fitting);
        addFitting(change, byOld == byNew ? null : byOld, fitting);
        if (!fitting.isEmpty()) {
            Change copy = Change.of(change);
            // The part of its transaction that is lost may hold a change that fits as well.
            boolean vague =
                    lookup.index.isVague() || (!lookup.index.isExact() && copy.state() != TransactionState.COMMITTED);
            fitting.forEach(candidates -> hits.add(new Hit(candidates, copy, vague)));
        }
    }

    private void addFitting(ChangeCursor change, @Nullable Queue<Claims> bucket, Set<Candidates> fitting) {
        if (bucket == null) {
            return;
        }
        for (Iterator<Claims> each = bucket.iterator(); each.hasNext(); ) {
            Claims claims = each.next();
            Candidates candidates = requireNonNull(found.get(claims));
            if (candidates.isFull()) {
                each.remove();
            } else if (claims.admit(change)) {
                fitting.add(candidates);
            }
        }
    }
}

package io.ggtrail.format.analysis;

import static java.util.Comparator.comparing;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Changes to other rows that bear on a failure: the parent or the children of a foreign key, and the rows that a key with a
 * NULL may have meant. A trail holds no constraints, so columns are paired by their names.
 */
final class Relatives {

    private static final int MOST_KEPT = 50;
    private static final int MOST_LISTED = 10;

    private record Family(RowKeys keys, boolean seeksParent) implements ValueSearch.Relation {

        @Override
        public ValueSearch.@Nullable Pairing between(Table own, Table other) {
            Table parent = seeksParent ? other : own;
            Table child = seeksParent ? own : other;
            List<Column> key = keys.columns(parent);
            List<Column> referring = key.stream()
                    .map(column -> referringTo(column, parent, child))
                    .filter(Objects::nonNull)
                    .toList();
            if (own.name().equals(other.name()) || !keys.isUnique(parent) || referring.size() < key.size()) {
                return null;
            }
            return seeksParent ? new ValueSearch.Pairing(referring, key) : new ValueSearch.Pairing(key, referring);
        }

        /** Every table may have an ID of its own, so CUSTOMERS.ID is looked for as CUSTOMER_ID. */
        private static @Nullable Column referringTo(Column key, Table parent, Table child) {
            if (!key.name().equalsIgnoreCase("ID")) {
                return child.column(key.name());
            }
            List<String> parts = TableName.parts(parent.name());
            String table = parts.get(parts.size() - 1).toUpperCase(Locale.ROOT);
            return child.columns().stream()
                    .filter(column -> {
                        String stem = column.name().toUpperCase(Locale.ROOT).replaceFirst("Y?_?ID$", "");
                        return stem.length() > 2
                                && stem.length() < column.name().length()
                                && table.startsWith(stem);
                    })
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public boolean byOldValues() {
            return !seeksParent;
        }

        @Override
        public boolean keeps(Change change, int kept) {
            return kept == 0
                    || (kept < MOST_KEPT
                            && (!seeksParent || change.operation() != Operation.UPDATE || keys.changesKey(change)));
        }
    }

    /** The rows of the same table that agree in these columns, which are the key's without those that are NULL. */
    private record RestOfKey(List<Column> columns) implements ValueSearch.Relation {

        @Override
        public ValueSearch.@Nullable Pairing between(Table own, Table other) {
            return own.name().equals(other.name()) && own.hasSameShape(other)
                    ? new ValueSearch.Pairing(
                            columns,
                            columns.stream()
                                    .map(column -> other.columns().get(column.index()))
                                    .toList())
                    : null;
        }

        @Override
        public boolean byOldValues() {
            return true;
        }

        @Override
        public boolean keeps(Change change, int kept) {
            return kept < MOST_KEPT;
        }
    }

    private final RowKeys keys;
    private final ValueSearch search = new ValueSearch();

    /** Reads the trail only if some failure has relatives to look for. */
    Relatives(TrailScan scan, List<Failure> failures, RowKeys keys) {
        this.keys = keys;
        for (Failure failure : failures) {
            Change change = failure.change();
            if (change != null && failure.isAboutForeignKey()) {
                search.add(new Family(keys, failure.error() == Failure.NO_PARENT), change);
            }
            if (change != null && !nullsInKey(change).isEmpty()) {
                search.add(restOfKey(change), change);
            }
        }
        search.run(scan);
    }

    /** In trail order, and the latest if there are many. */
    List<Change> ofForeignKey(Change change, boolean parent) {
        List<Change> all = confirmed(new Family(keys, parent), change);
        return all.subList(Math.max(0, all.size() - MOST_LISTED), all.size());
    }

    /** The columns in which the key of an update or a delete is NULL. */
    List<Column> nullsInKey(Change change) {
        boolean findsRow = change.operation() == Operation.UPDATE || change.operation() == Operation.DELETE;
        return findsRow && change.table().isDefined() && keys.isUnique(change.table())
                ? keys.columns(change.table()).stream()
                        .filter(column -> isNull(change.lookupValue(column)))
                        .toList()
                : List.of();
    }

    /** An earlier change that has values where this one's key has NULL; null if there is none, or NULL was inserted too. */
    @Nullable
    Change withWholeKey(Change change) {
        List<Column> nulls = nullsInKey(change);
        RestOfKey rest = restOfKey(change);
        Change found = null;
        for (Change other : nulls.isEmpty() ? List.<Change>of() : confirmed(rest, change)) {
            boolean valued =
                    nulls.stream().allMatch(column -> other.value(column.name()).text() != null);
            boolean otherRow = !rest.columns.isEmpty()
                    && other.rowid() != null
                    && change.rowid() != null
                    && !other.rowid().equals(change.rowid());
            if (!valued && other.operation() == Operation.INSERT) {
                return null;
            } else if (valued && !otherRow && other.position().isBefore(change.position())) {
                found = other;
            }
        }
        return found;
    }

    private static boolean isNull(Value value) {
        return value.isKnown() && value.text() == null;
    }

    private RestOfKey restOfKey(Change change) {
        return new RestOfKey(keys.columns(change.table()).stream()
                .filter(column -> !isNull(change.lookupValue(column)))
                .toList());
    }

    private List<Change> confirmed(ValueSearch.Relation relation, Change change) {
        return search.found(relation, change).stream()
                .flatMap(found -> found.getValue().stream()
                        .filter(other -> found.getKey().holds(change, relation.byOldValues(), other)))
                .sorted(comparing(Change::position))
                .toList();
    }
}

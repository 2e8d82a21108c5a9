package io.ggtrail.cli.compare;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.cli.replica.TableMap;
import io.ggtrail.cli.replica.TargetTable;
import io.ggtrail.format.analysis.Dependencies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Orders a repair so that the target's foreign keys and unique indexes hold after each statement. Otherwise deletes come
 * first, and inserts last.
 */
final class RepairOrder {
    /** Some columns of a table, with values. */
    private record Referent(TableMap.Name table, List<String> columns, List<String> values) {}

    private final Map<ComparedTable, List<TargetTable.Reference>> references = new HashMap<>();
    private final Map<TableMap.Name, Set<List<String>>> referredTo = new HashMap<>();

    /** For each referent: the statement that brings it, and those that must stop referring to it before it goes. */
    private final Map<Referent, RowDifference> brought = new HashMap<>();

    private final Map<Referent, List<RowDifference>> released = new HashMap<>();

    private final Map<ComparedTable, Collection<List<String>>> uniqueIndexes = new HashMap<>();

    /** For values in a unique index, the statement that frees them. */
    private final Map<Referent, RowDifference> freed = new HashMap<>();

    private RepairOrder(List<RowDifference> rows) {
        rows.forEach(row -> references.computeIfAbsent(row.table(), table -> table.target.references()));
        references.values().stream()
                .flatMap(List::stream)
                .forEach(reference -> referredTo
                        .computeIfAbsent(reference.parent(), absent -> new HashSet<>())
                        .add(reference.parentColumns()));
        for (RowDifference row : rows) {
            unique(row, false).forEach(values -> freed.put(values, row));
            offered(row, true).forEach(referent -> brought.put(referent, row));
            used(row, false)
                    .forEach(referent -> released.computeIfAbsent(referent, absent -> new ArrayList<>(1))
                            .add(row));
        }
    }

    static Dependencies<RowDifference> of(List<RowDifference> rows) {
        List<RowDifference.Kind> phases =
                List.of(RowDifference.Kind.EXTRA, RowDifference.Kind.DIFFERENT, RowDifference.Kind.MISSING);
        return Dependencies.order(
                rows.stream()
                        .sorted(comparing(row -> phases.indexOf(row.kind())))
                        .toList(),
                new RepairOrder(rows)::needs);
    }

    @SuppressWarnings("ReferenceEquality")
    private List<RowDifference> needs(RowDifference row) {
        return Stream.of(
                        used(row, true).map(brought::get),
                        unique(row, true).map(freed::get),
                        offered(row, false).flatMap(referent -> released.getOrDefault(referent, List.of()).stream()))
                .flatMap(rows -> rows)
                .filter(other -> other != null && other != row)
                .toList();
    }

    /** What other rows can refer to in this one only after its repair, or only before it. */
    private Stream<Referent> offered(RowDifference row, boolean after) {
        TableMap.Name table = row.table().target.name();
        return referredTo.getOrDefault(table, Set.of()).stream()
                .flatMap(columns -> changed(row, columns, after).map(values -> new Referent(table, columns, values)));
    }

    /** What it holds in unique indexes only after its repair, or only before it. */
    private Stream<Referent> unique(RowDifference row, boolean after) {
        return uniqueIndexes.computeIfAbsent(row.table(), table -> table.target.uniqueIndexes()).stream()
                .flatMap(columns -> changed(row, columns, after)
                        .map(values -> new Referent(row.table().target.name(), columns, values)));
    }

    /** What it refers to only after its repair, or only before it. */
    private Stream<Referent> used(RowDifference row, boolean after) {
        return requireNonNull(references.get(row.table())).stream()
                .flatMap(reference -> changed(row, reference.columns(), after)
                        .map(values -> new Referent(reference.parent(), reference.parentColumns(), values)));
    }

    private static Stream<List<String>> changed(RowDifference row, List<String> columns, boolean after) {
        List<String> values = values(row, columns, after);
        return Stream.ofNullable(values).filter(own -> !own.equals(values(row, columns, !after)));
    }

    /** Null if the row is not there then, or any of them is NULL or unknown. */
    private static @Nullable List<String> values(RowDifference row, List<String> columns, boolean after) {
        if (row.kind() == (after ? RowDifference.Kind.EXTRA : RowDifference.Kind.MISSING)) {
            return null;
        }
        List<String> values = new ArrayList<>();
        for (String name : columns) {
            ColumnPair pair = row.table().target.pairs().stream()
                    .filter(each -> each.target().name().equals(name))
                    .findFirst()
                    .orElse(null);
            String value = pair == null ? null : value(pair, row.cell(pair), after);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return values;
    }

    private static @Nullable String value(ColumnPair pair, RowDifference.Cell cell, boolean after) {
        try {
            return pair.normal(after && cell.known() ? cell.trail() : pair.seen(cell.target()));
        } catch (Incomparable unknown) {
            return null;
        }
    }
}

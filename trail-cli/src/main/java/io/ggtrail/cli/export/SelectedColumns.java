package io.ggtrail.cli.export;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the columns of all the definitions under which a selection has changes, which one CSV needs for its heading. */
public final class SelectedColumns {
    private final Selection selection;
    private final long limit;
    private final Map<String, Set<String>> columns = new HashMap<>();
    private long selected;

    private SelectedColumns(Selection selection, long limit) {
        this.selection = selection;
        this.limit = limit;
    }

    /** By table, in the order in which they are first met among the first {@code limit} changes. */
    public static Map<String, List<String>> of(TrailScan scan, Selection selection, long limit) {
        SelectedColumns found = new SelectedColumns(selection, limit);
        scan.silently().run(() -> found.new Stretch());
        return found.columns.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, table -> List.copyOf(table.getValue())));
    }

    private final class Stretch implements Batch {
        /** Each definition, with how many selected changes came before its first. */
        private final Map<Table, Long> met = new LinkedHashMap<>();

        private long count;

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return selection.sieve(table, this::skim);
        }

        @Override
        public Interest interest() {
            return selection.interest();
        }

        private boolean skim(PlainChange change) {
            boolean known = met.containsKey(change.definition());
            count += known ? 1 : 0;
            return known;
        }

        @Override
        public void add(ChangeCursor change) {
            if (change.definition().isDefined()
                    && selection.test(change) == Verdict.YES
                    && change.state() == TransactionState.COMMITTED) {
                met.putIfAbsent(change.definition(), count++);
            }
        }

        @Override
        public long weight() {
            return 0;
        }

        @Override
        public boolean deliver() {
            met.forEach((table, before) -> {
                if (before < limit - selected) {
                    table.columns()
                            .forEach(column -> columns.computeIfAbsent(table.name(), absent -> new LinkedHashSet<>())
                                    .add(column.name()));
                }
            });
            selected += count;
            return selected < limit && columns.size() <= 1;
        }
    }
}

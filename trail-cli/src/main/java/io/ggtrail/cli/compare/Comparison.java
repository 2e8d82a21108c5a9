package io.ggtrail.cli.compare;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.history.StateText;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.cli.replica.TableMap;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.format.analysis.Past;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.RowState;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.spill.Sorter;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Every row that a trail touches up to a checkpoint, held against a target. Many differences wait in a temporary file. */
public final class Comparison implements AutoCloseable {
    private static final int BATCHES_AHEAD = 8;

    private final Target target;
    private final RowKeys keys;

    private final IgnoredColumns ignored;
    private final boolean oneToOne;
    private final Sorter<RowDifference> differences =
            new Sorter<>(comparing(RowDifference::position), new RowDifference.Storage());
    private final Map<String, ComparedTable> tables = new TreeMap<>();

    /** Why each table that is left out is. */
    private final Map<String, String> leftOut = new TreeMap<>();

    private final Map<String, Unknown> unknown = new TreeMap<>();

    /** For each table, how many keys were not looked for. */
    private final Map<String, Long> passed = new HashMap<>();

    private final List<String> missedTruncates = new ArrayList<>();

    /** The rows of one table of which the trail can't tell what they were. */
    private static final class Unknown {
        final String first;
        long count;

        Unknown(String first) {
            this.first = first;
        }
    }

    /** {@code oneToOne} says that the Replicat certainly filters no row and maps no column. */
    public Comparison(Target target, RowKeys keys, IgnoredColumns ignored, boolean oneToOne) {
        this.target = target;
        this.keys = keys;
        this.ignored = ignored;
        this.oneToOne = oneToOne;
    }

    /** {@code map} tells which tables share a target. */
    public void run(Past past, TableMap map, DoubleConsumer progress) {
        Map<String, List<String>> byTarget = new HashMap<>();
        for (Table table : past.tables()) {
            byTarget.computeIfAbsent(
                            map.targetOf(table.name()).toString().toUpperCase(Locale.ROOT), absent -> new ArrayList<>())
                    .add(table.name());
        }
        past.keylessTables().forEach(table -> leftOut.put(table, "it may have no key; --key-columns names one"));
        byTarget.values().stream()
                .filter(sources -> sources.size() > 1)
                .forEach(
                        sources -> sources.forEach(
                                name -> leftOut.put(
                                        name,
                                        String.join(" and ", sources)
                                                + " would go to one table; give --map, or choose with --table, where a name in double quotes keeps its letter case")));
        // The target answers one batch while the next is worked out.
        ExecutorService reader = Executors.newSingleThreadExecutor();
        Queue<CompletableFuture<Void>> pending = new ArrayDeque<>();
        try {
            past.forEachRow(states -> {
                pending.add(CompletableFuture.runAsync(() -> compare(states), reader));
                if (pending.size() > BATCHES_AHEAD) {
                    pending.remove().join();
                }
                progress.accept(past.progress());
            });
            pending.forEach(CompletableFuture::join);
        } catch (CompletionException failure) {
            throw ExceptionUtils.asRuntimeException(requireNonNull(failure.getCause()));
        } finally {
            reader.shutdownNow();
        }
        tables.values().forEach(table -> checkTruncate(table, past.truncateOf(table.name())));
    }

    /** Behind a truncate the trail names every row, so a count shows whether the target has others. */
    private void checkTruncate(ComparedTable table, @Nullable Change truncate) {
        long unnamed = truncate == null
                ? 0
                : table.target.count() - table.accountedFor - passed.getOrDefault(table.name(), 0L);
        if (unnamed > 0) {
            missedTruncates.add(table.name() + ": the target has " + Printable.count(unnamed, "row")
                    + " or more that the trail never names, though " + Evidence.of(requireNonNull(truncate))
                    + " emptied the table. They are not listed or repaired");
        }
    }

    private void compare(List<RowState> states) {
        Table source = states.get(0).table();
        List<Column> key = keys.columns(source);
        List<RowState> known = new ArrayList<>(states.size());
        for (RowState state : leftOut.containsKey(source.name()) ? List.<RowState>of() : states) {
            if (state.touched() && state.exists() != null && hasKey(state, key)) {
                known.add(state);
            } else if (state.touched()) {
                unknown.computeIfAbsent(
                                source.name(),
                                absent -> new Unknown(StateText.key(state) + ": " + StateText.whyUnknown(state)))
                        .count++;
            }
        }
        passed.merge(source.name(), (long) states.size() - known.size(), Long::sum);
        try {
            if (!known.isEmpty()) {
                tableFor(source, key).compare(known, differences::add);
            }
        } catch (Incomparable doubt) {
            leftOut.put(source.name(), doubt.reason());
            tables.remove(source.name());
        }
    }

    /** A row from before a change of the table's key has another. */
    private static boolean hasKey(RowState state, List<Column> key) {
        Iterator<Column> own = state.key().keySet().iterator();
        for (Column column : key) {
            if (!own.hasNext() || !own.next().name().equals(column.name())) {
                return false;
            }
        }
        return !own.hasNext();
    }

    private ComparedTable tableFor(Table source, List<Column> key) throws Incomparable {
        ComparedTable table = tables.get(source.name());
        if (table == null) {
            table = new ComparedTable(target.tableFor(source, key, null), ignored.of(source, key), oneToOne);
            tables.put(source.name(), table);
        }
        return table;
    }

    Collection<ComparedTable> tables() {
        return tables.values();
    }

    /** In trail order. Returns how many more rows are in flight. */
    long forEachDifference(Consumer<RowDifference> action) {
        AtomicLong inFlight = new AtomicLong();
        differences.forEach(row -> {
            boolean reportedOnce = row.kind() == RowDifference.Kind.MISSING
                    ? row.table().seemsFiltered()
                    : row.kind() == RowDifference.Kind.DIFFERENT
                            && row.differing().isEmpty();
            if (reportedOnce || leftOut.containsKey(row.table().name())) {
                return;
            } else if (row.isInFlight()) {
                inFlight.incrementAndGet();
            } else {
                action.accept(row);
            }
        });
        return inFlight.get();
    }

    /** What differs in a table as a whole, and is not repaired. */
    List<String> patterns() {
        List<String> patterns = new ArrayList<>(missedTruncates);
        for (ComparedTable table : tables.values()) {
            if (table.seemsFiltered()) {
                patterns.add(
                        table.name() + ": " + table.absent + " of " + table.expected
                                + " rows are missing, as if a FILTER left them out. They are not listed or repaired; if there is no filter, give --one-to-one");
            }
            table.columns.stream()
                    .filter(table::seemsMapped)
                    .forEach(
                            pair -> patterns.add(
                                    table.name() + ": " + pair.source() + " differs in " + table.counts(pair).differing
                                            + " of " + table.counts(pair).compared
                                            + " rows, as if a COLMAP changed it. It is not listed or repaired; leave it out with --ignore-column, or if nothing maps it, give --one-to-one"));
        }
        return patterns;
    }

    /** Names all that was not compared. */
    public void reportGaps(Report report) {
        leftOut.forEach((table, reason) -> report.incomplete(table + " is left out: " + reason));
        unknown.forEach((table, rows) -> report.incomplete(Printable.count(rows.count, "row") + " of " + table
                + " left out, which the trail can't tell" + (rows.count > 1 ? "; the first is " : ": ") + rows.first));
        for (ComparedTable table : tables.values()) {
            if (table.doubled > 0) {
                report.incomplete(Printable.count(table.doubled, "key") + " of " + table.name()
                        + " left out, which several rows have on the target");
            }
            if (table.tooBusy > 0) {
                report.incomplete(Printable.count(table.tooBusy, "row") + " of " + table.name()
                        + " left out, with too many changes after the checkpoint to tell whether they are in flight");
            }
            reportColumns(table, report);
        }
    }

    private static void reportColumns(ComparedTable table, Report report) {
        table.target.unpaired().stream()
                .filter(column -> !table.ignores(column))
                .forEach(column ->
                        report.incomplete(table.name() + "." + column + " is left out: the target has no such column"));
        StringJoiner unknown = new StringJoiner(", ");
        for (ColumnPair pair : table.target.pairs()) {
            ComparedTable.Counts counts = table.counts(pair);
            String name = table.name() + "." + pair.source();
            if (pair.whyIncomparable() != null && !table.ignores(pair.source())) {
                report.incomplete(name + " is left out: " + pair.whyIncomparable());
            } else if (counts.incomparable > 0) {
                report.incomplete(name + " is left out in " + Printable.count(counts.incomparable, "row") + ": "
                        + counts.whyIncomparable);
            }
            if (counts.unknown > 0) {
                unknown.add(pair.source() + " in " + Printable.count(counts.unknown, "row"));
            }
        }
        if (unknown.length() > 0) {
            report.note(table.name()
                    + ": not compared, since the trail doesn't tell these values, or contradicts them later: " + unknown
                    + ". ggtrail history with --as-of-csn and --format csv shows each as <missing>");
        }
    }

    @Override
    public void close() {
        differences.close();
    }
}

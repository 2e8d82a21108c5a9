package io.ggtrail.cli.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.history.StateText;
import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.cli.replica.TargetTable;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowState;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds one table's rows against the target's, and counts what that shows of the table as a whole. */
final class ComparedTable {
    /** In fewer rows, all can be wrong by chance. */
    private static final int FEWEST_FOR_PATTERN = 10;

    private static final double NEARLY_ALL = 0.9;

    /** What was met in one column. */
    static final class Counts {
        /** The rows in which either side has a value. */
        long compared;

        long differing;
        long unknown;
        long incomparable;

        @Nullable
        String whyIncomparable;
    }

    final TargetTable target;

    /** The columns that are compared, without the key's. */
    final List<ColumnPair> columns;

    long rows;
    long expected;
    long absent;
    long doubled;
    long tooBusy;

    /** The target's rows that were found by their keys. */
    long accountedFor;

    private final Set<Column> ignored;
    private final boolean oneToOne;
    private final Counts[] counts;

    ComparedTable(TargetTable target, Set<Column> ignored, boolean oneToOne) {
        this.target = target;
        this.ignored = ignored;
        this.oneToOne = oneToOne;
        this.columns = target.pairs().stream()
                .filter(pair -> !target.key().contains(pair)
                        && !ignored.contains(pair.source())
                        && pair.whyIncomparable() == null)
                .toList();
        this.counts = new Counts[target.source().columns().size()];
        Arrays.setAll(counts, index -> new Counts());
    }

    String name() {
        return target.source().name();
    }

    boolean ignores(Column column) {
        return ignored.contains(column);
    }

    Counts counts(ColumnPair pair) {
        return counts[pair.source().index()];
    }

    boolean seemsMapped(ColumnPair pair) {
        return seemsMapped(pair.source().index());
    }

    boolean seemsMapped(int column) {
        return isPattern(counts[column].differing, counts[column].compared);
    }

    boolean seemsFiltered() {
        return isPattern(absent, expected);
    }

    private boolean isPattern(long some, long all) {
        return !oneToOne && some >= FEWEST_FOR_PATTERN && some >= NEARLY_ALL * all;
    }

    /** Takes rows of which it is known whether they exist. */
    void compare(List<RowState> states, Consumer<RowDifference> differences) throws Incomparable {
        List<List<@Nullable String>> keys = new ArrayList<>(states.size());
        for (RowState state : states) {
            List<@Nullable String> key = new ArrayList<>(state.key().size());
            state.key().values().forEach(value -> key.add(value.text()));
            keys.add(key);
        }
        // A row that should be gone is deleted by what it holds, but for its long columns.
        List<ColumnPair> read = columns.stream()
                .filter(pair -> states.stream()
                        .anyMatch(state -> state.cells().isEmpty()
                                ? !pair.source().definition().isLong()
                                : state.value(pair.source()).isKnown()))
                .toList();
        List<List<@Nullable String[]>> found = target.rows(keys, read);
        for (int index = 0; index < states.size(); index++) {
            accountedFor += found.get(index).size();
            if (found.get(index).size() > 1) {
                doubled++;
            } else {
                compare(
                        states.get(index),
                        keys.get(index),
                        found.get(index).isEmpty() ? null : found.get(index).get(0),
                        read,
                        differences);
            }
        }
    }

    private void compare(
            RowState state,
            List<@Nullable String> key,
            @Nullable String @Nullable [] held,
            List<ColumnPair> read,
            Consumer<RowDifference> differences) {
        boolean exists = requireNonNull(state.exists());
        BitSet differing = exists && held != null ? differingColumns(state, held) : new BitSet(0);
        rows++;
        expected += exists ? 1 : 0;
        if (exists == (held != null) && differing.isEmpty()) {
            return;
        } else if (!state.later().complete()) {
            tooBusy++;
            return;
        }
        RowDifference.Kind kind = held == null
                ? RowDifference.Kind.MISSING
                : exists ? RowDifference.Kind.DIFFERENT : RowDifference.Kind.EXTRA;
        Set<BitSet> misfits = laterMisfits(state.later(), held, read);
        // A row in flight says nothing of how the Replicat maps its table.
        if (!misfits.contains(new BitSet(0))) {
            absent += held == null ? 1 : 0;
            differing.stream().forEach(column -> counts[column].differing++);
        }
        Change last = requireNonNullElse(state.last(), state.next());
        differences.accept(new RowDifference(
                kind, this, last.position(), cells(state, key, held, read, differing), misfits, move(state.movedTo())));
    }

    private RowDifference.@Nullable Move move(@Nullable RowState there) {
        return there == null
                ? null
                : new RowDifference.Move(
                        StateText.key(there),
                        Boolean.TRUE.equals(there.exists())
                                && there.missing().stream().allMatch(ignored::contains));
    }

    private BitSet differingColumns(RowState state, @Nullable String[] held) {
        BitSet differing = new BitSet(0);
        for (ColumnPair pair : columns) {
            int index = pair.source().index();
            Value value = state.value(pair.source());
            try {
                if (!value.isKnown()) {
                    counts[index].unknown++;
                } else if (value.text() != null || held[index] != null) {
                    differing.set(index, !pair.agree(value.text(), held[index]));
                    counts[index].compared += value.text() != null || differing.get(index) ? 1 : 0;
                }
            } catch (Incomparable doubt) {
                counts[index].incomparable++;
                counts[index].whyIncomparable = requireNonNullElse(counts[index].whyIncomparable, doubt.reason());
            }
        }
        return differing;
    }

    private static Set<BitSet> laterMisfits(
            RowState.Later later, @Nullable String @Nullable [] held, List<ColumnPair> read) {
        if (held == null) {
            return later.vacant() ? Set.of(new BitSet(0)) : Set.of();
        }
        Set<BitSet> misfits = new HashSet<>();
        for (Row row : later.rows()) {
            BitSet columns = new BitSet(0);
            for (ColumnPair pair : read) {
                Column own = row.change().table().column(pair.source().name());
                Value value = own == null ? Value.MISSING : row.value(own);
                columns.set(
                        pair.source().index(),
                        pair.certainlyDiffers(value, held[pair.source().index()]));
            }
            misfits.add(columns);
        }
        return misfits;
    }

    private List<RowDifference.Cell> cells(
            RowState state,
            List<@Nullable String> key,
            @Nullable String @Nullable [] held,
            List<ColumnPair> read,
            BitSet differing) {
        List<RowDifference.Cell> cells = new ArrayList<>();
        BitSet wasRead = new BitSet();
        read.forEach(pair -> wasRead.set(pair.source().index(), held != null));
        for (Column column : target.source().columns()) {
            int index = column.index();
            RowState.Cell own = state.cells().isEmpty() ? null : state.cells().get(index);
            Value value = state.value(column);
            cells.add(new RowDifference.Cell(
                    value.isKnown(),
                    value.isKnown() ? value.text() : null,
                    own != null && own.origin() == RowState.Origin.LAST_SEEN ? own.source() : null,
                    wasRead.get(index),
                    held == null ? null : held[index],
                    differing.get(index)));
        }
        for (int place = 0; place < key.size(); place++) {
            int index = target.key().get(place).source().index();
            cells.set(
                    index,
                    new RowDifference.Cell(
                            true, key.get(place), null, held != null, held == null ? null : held[index], false));
        }
        return cells;
    }
}

package io.ggtrail.cli.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.TextTable;
import io.ggtrail.format.analysis.RowState;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row at a moment, for people. */
public final class StateText {
    private StateText() {}

    /** Not yet escaped, and neither is the reason below. */
    public static String key(RowState state) {
        return RowText.of(
                List.copyOf(state.key().keySet()),
                column -> requireNonNull(state.key().get(column)));
    }

    /** Why the row, or a column of it, is not known. */
    public static String whyUnknown(RowState state) {
        if (state.contradicted()) {
            return Evidence.ofMisfit(requireNonNull(state.next()), requireNonNull(state.last()));
        } else if (state.doubt() != null) {
            return (state.exists() == null ? "" : "no change on this side of a break shows that; ")
                    + Evidence.of(state.doubt());
        }
        return state.exists() != null
                ? "no change near enough shows " + (state.missing().size() == 1 ? "it" : "them")
                : state.next() == null
                        ? "no change in the trail has this key"
                        : "its first change, " + Evidence.of(state.next()) + ", doesn't tell what it was before";
    }

    /** What a reader should know beside the values; null if nothing. */
    static @Nullable String note(RowState state) {
        if (state.exists() == null) {
            return whyUnknown(state);
        } else if (state.exists()) {
            return state.missing().isEmpty()
                    ? null
                    : state.missing().stream().map(Column::name).collect(joining(", ")) + " not known: "
                            + whyUnknown(state);
        }
        Change last = state.last();
        Change next = state.next();
        return Stream.of(
                        last == null
                                ? ""
                                : last.operation() == Operation.UPDATE
                                        ? Evidence.of(last) + " gave its row the key " + keyIn(last, state, last::value)
                                        : Evidence.of(last) + " left no row with this key",
                        next == null
                                ? ""
                                : next.operation() == Operation.UPDATE
                                        ? Evidence.of(next) + " later gave this key to the row that had "
                                                + keyIn(next, state, next::lookupValue)
                                        : Evidence.of(next) + " came later")
                .filter(part -> !part.isEmpty())
                .collect(joining("; "));
    }

    private static String keyIn(Change change, RowState state, Function<Column, Value> values) {
        return RowText.of(
                state.key().keySet().stream()
                        .map(column -> change.table().column(column.name()))
                        .filter(Objects::nonNull)
                        .toList(),
                values);
    }

    static String of(RowState state) {
        StringBuilder text = new StringBuilder(Printable.of(state.table().name() + " " + key(state)
                        + (state.exists() == null ? ": can't tell" : state.exists() ? " existed" : " did not exist")))
                .append('\n');
        TextTable cells = new TextTable();
        for (int index = 0; index < state.cells().size(); index++) {
            RowState.Cell cell = state.cells().get(index);
            cells.row(
                    state.table().columns().get(index),
                    RowText.of(cell.value()),
                    switch (cell.origin()) {
                        case LAST_CHANGE -> "from " + cell.source();
                        case LAST_SEEN -> "last seen at " + cell.source();
                        case LATER_CHANGE -> "from the before image of " + cell.source();
                        case UNKNOWN -> cell.value().reason();
                    });
        }
        String note = note(state);
        return text.append(cells.indented("  "))
                .append(note == null ? "" : "  (" + Printable.of(note) + ")\n")
                .toString();
    }
}

package io.ggtrail.cli.explain;

import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Section;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What conflict resolution sees of a change, and what its rules would keep of it and the other site's. */
final class ConflictView {

    private static final String ID = "conflict_resolution";
    private static final String DELETED = "<deleted>";

    private ConflictView() {}

    static Section of(Explanation explanation) {
        Change change = explanation.change();
        Change rival = explanation.finding() instanceof Finding.Conflict conflict ? conflict.rival() : null;
        return change != null && rival != null ? sideBySide(change, rival) : alone(change);
    }

    /** For an update, each column that it sets: what COMPARECOLS compares, USEMAX weighs and USEDELTA adds. */
    private static Section alone(@Nullable Change change) {
        Section section = new Section(
                ID,
                "What conflict resolution (COMPARECOLS, USEMAX, USEDELTA) would see",
                "column",
                "before",
                "after",
                "delta",
                "note");
        for (Column column : change == null ? List.<Column>of() : change.table().columns()) {
            if (change != null && change.changes(column)) {
                section.rows().add(ownCells(change, column));
            }
        }
        return section;
    }

    private static List<@Nullable Object> ownCells(Change change, Column column) {
        Value before = change.operation() == Operation.INSERT ? Value.MISSING : change.priorValue(column);
        boolean lacking = before.status() == Value.Status.MISSING;
        BigDecimal delta = delta(change, column);
        return new ArrayList<>(Arrays.asList(
                column.name(),
                lacking ? null : RowText.of(before),
                after(change, column),
                delta == null ? null : delta.toPlainString(),
                lacking && change.operation() != Operation.INSERT ? "the before image lacks it" : null));
    }

    private static Section sideBySide(Change change, Change rival) {
        Section section = new Section(
                ID,
                "This change beside the other site's, and what each rule would keep there. USEMAX is for that column as the resolution column",
                "column",
                "before",
                "after",
                "delta",
                "note",
                "other_site",
                "overwrite",
                "discard",
                "usemax",
                "usedelta");
        for (Column column : change.table().columns()) {
            Column theirs = rival.table().column(column.name());
            if (theirs == null || !(touches(change, column) || touches(rival, theirs))) {
                continue;
            }
            String ours = after(change, column);
            String other = after(rival, theirs);
            BigDecimal delta = delta(change, column);
            BigDecimal base = rival.operation() == Operation.DELETE ? null : number(theirs, rival.value(theirs));
            List<@Nullable Object> cells = ownCells(change, column);
            // A column that the record's after image lacks is not set, so the other site's value stays.
            Image image = change.after();
            Collections.addAll(
                    cells,
                    other,
                    image == null || image.has(column) ? ours : other,
                    other,
                    larger(column, ours, other),
                    delta == null || base == null ? null : base.add(delta).toPlainString());
            section.rows().add(cells);
        }
        return section;
    }

    private static boolean touches(Change change, Column column) {
        return change.operation() == Operation.UPDATE ? change.changes(column) : !column.isKey();
    }

    private static String after(Change change, Column column) {
        return change.operation() == Operation.DELETE ? DELETED : RowText.of(change.value(column));
    }

    private static @Nullable String larger(Column column, String one, String other) {
        String left = column.kind().isText() ? null : column.canonical(one);
        String right = column.canonical(other);
        return left == null || right == null || column.kind() == Column.Kind.BINARY
                ? null
                : column.compare(left, right) >= 0 ? one : other;
    }

    private static @Nullable BigDecimal delta(Change change, Column column) {
        BigDecimal from = change.operation() == Operation.UPDATE ? number(column, change.priorValue(column)) : null;
        BigDecimal to = number(column, change.value(column));
        return from == null || to == null ? null : to.subtract(from);
    }

    private static @Nullable BigDecimal number(Column column, Value value) {
        String text = column.kind().isNumeric() && value.isKnown() ? value.text() : null;
        return text == null || column.canonical(text) == null ? null : new BigDecimal(text.strip());
    }
}

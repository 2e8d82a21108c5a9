package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Section;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What to check next, and what conflict resolution would have seen. */
final class Advice {
    private Advice() {}

    static List<String> nextSteps(Explanation explanation, RowKeys keys) {
        Change change = explanation.change();
        if (change == null && !explanation.placement().candidates().isEmpty()) {
            return List.of(
                    "Tell the candidates apart by CSN, XID or key, and add that to the row; or look at each with ggtrail show.");
        }
        List<String> steps = new ArrayList<>(List.of(explanation.nextStep()));
        boolean lost = explanation.finding() instanceof Finding.LostOnTarget;
        if (change != null && (lost || explanation.finding() instanceof Finding.AlreadyOnTarget)) {
            String target = explanation.row().text(Field.TARGET);
            try {
                String table = target == null ? "<target table>" : Sql.table(Sql.asTyped(target));
                Function<Column, Value> key = lost ? change::lookupValue : change::value;
                steps.add(
                        "On the target, if undo still reaches back: SELECT VERSIONS_STARTTIME, VERSIONS_OPERATION, VERSIONS_XID FROM "
                                + table + " VERSIONS BETWEEN SCN MINVALUE AND MAXVALUE WHERE "
                                + Sql.condition(keys.columns(change.table()), key)
                                        .replace("\n ", "") + ";");
                steps.add("To catch the writer next time: CREATE AUDIT POLICY GG_WRITERS ACTIONS INSERT ON " + table
                        + ", UPDATE ON " + table + ", DELETE ON " + table + "; AUDIT POLICY GG_WRITERS;");
            } catch (Unwritable unwritable) {
                steps.add(
                        "Run a Flashback version query for this key on the target, and audit its writers (no SQL is given: "
                                + unwritable.getMessage() + ").");
            }
        }
        return steps;
    }

    /** For an update, each column that it sets: what COMPARECOLS compares, USEMAX weighs and USEDELTA adds. */
    static Section conflictView(@Nullable Change change) {
        Section section = new Section(
                "conflict_resolution",
                "What conflict resolution (COMPARECOLS, USEMAX, USEDELTA) would see",
                "column",
                "before",
                "after",
                "delta",
                "note");
        for (Column column : change == null ? List.<Column>of() : change.table().columns()) {
            if (change != null && change.changes(column)) {
                Value before = change.oldValue(column);
                Value after = change.value(column);
                boolean lacking = before.status() == Value.Status.MISSING;
                section.add(
                        column.name(),
                        lacking ? null : RowText.of(before),
                        RowText.of(after),
                        delta(column, before, after),
                        lacking ? "the before image lacks it" : null);
            }
        }
        return section;
    }

    private static @Nullable String delta(Column column, Value before, Value after) {
        BigDecimal from = number(column, before);
        BigDecimal to = number(column, after);
        return from == null || to == null ? null : to.subtract(from).toPlainString();
    }

    private static @Nullable BigDecimal number(Column column, Value value) {
        String text = column.kind().isNumeric() && value.isKnown() ? value.text() : null;
        return text == null || column.canonical(text) == null ? null : new BigDecimal(text.strip());
    }
}

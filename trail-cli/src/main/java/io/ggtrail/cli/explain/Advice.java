package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What to check next. */
final class Advice {

    /** Oracle 12.1 allows a name 30 bytes. */
    private static final int LONGEST_STEM = 22;

    private Advice() {}

    static List<Step> nextSteps(Explanation explanation, RowKeys keys, Group group) {
        List<Step> steps = new ArrayList<>(List.of(Step.of(explanation.nextStep())));
        steps.addAll(toFindTheWriter(explanation, keys, group));
        return steps;
    }

    /** Nothing unless another writer on the target may be the cause. */
    static List<Step> toFindTheWriter(Explanation explanation, RowKeys keys, Group group) {
        Change change = explanation.change();
        Finding finding = explanation.finding();
        boolean missing = finding instanceof Finding.LostOnTarget || finding instanceof Finding.NeverDelivered;
        if (change == null
                || !explanation.row().isOfOracle()
                || !(missing || finding instanceof Finding.AlreadyOnTarget)) {
            return List.of();
        }
        try {
            String table = explanation.targetInSql();
            String key = Sql.condition(keys.columns(change.table()), missing ? change::lookupValue : change::value);
            return List.of(
                    Step.of(
                            "On the target, if undo still reaches back:",
                            "SELECT VERSIONS_STARTTIME, VERSIONS_OPERATION, VERSIONS_XID FROM " + table,
                            "  VERSIONS BETWEEN SCN MINVALUE AND MAXVALUE WHERE " + key + ";"),
                    audit(
                            table,
                            requireNonNullElse(explanation.row().text(Field.TARGET), explanation.table()),
                            group.user()));
        } catch (Unwritable unwritable) {
            return List.of(Step.of(
                    "Run a Flashback version query for this key on the target, and audit its writers (no SQL is given: "
                            + unwritable.getMessage() + ")."));
        }
    }

    /** A policy that took in the Replicat's user would audit all replication, so an unknown user is one that SQL*Plus asks for. */
    private static Step audit(String table, String name, @Nullable String user) {
        List<String> parts = TableName.parts(name.toUpperCase(Locale.ROOT));
        String stem = parts.get(parts.size() - 1).replaceAll("[^A-Z0-9_]", "");
        String policy = "GG_" + stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + "_"
                + HexFormat.of().withUpperCase().toHexDigits((short) (table + stem).hashCode());
        return Step.of(
                "To catch the writer next time"
                        + (user == null ? "; SQL*Plus asks for the Replicat's database user, which is left out:" : ":"),
                "CREATE AUDIT POLICY " + policy + " ACTIONS INSERT ON " + table + ", UPDATE ON " + table
                        + ", DELETE ON " + table,
                "  WHEN 'SYS_CONTEXT(''USERENV'', ''SESSION_USER'') != UPPER(''"
                        + requireNonNullElse(user, "&replicat_user") + "'')' EVALUATE PER STATEMENT;",
                "AUDIT POLICY " + policy + ";");
    }
}

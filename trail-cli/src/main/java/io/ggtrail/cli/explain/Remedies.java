package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.KeyState;
import io.ggtrail.format.analysis.Repair;
import io.ggtrail.format.analysis.Repairs;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps that let an abended Replicat apply the record at which it failed. */
record Remedies(
        Trail trail,
        Explainer.Given given,
        String process,
        @Nullable Checkpoint checkpoint,
        Explanation failure) {

    private static final int LONGEST_VARCHAR = 4000;

    List<Step> steps() {
        Finding finding = failure.finding();
        int error = failure.row().claims().error();
        try {
            if (finding instanceof Finding.DefinitionMismatch mismatch) {
                return List.of(fitDefinition(mismatch.complaint()));
            } else if (finding instanceof Finding.KeyNotLogged unlogged) {
                return logKey(unlogged);
            } else if (finding instanceof Finding.ForeignKey family) {
                return List.of(satisfyForeignKey(family));
            } else if (finding instanceof Finding.Conflict conflict) {
                return List.of(resolve(conflict.rival()));
            } else if (finding instanceof Finding.TransientDuplicate) {
                return List.of(Step.of(
                        "Add this parameter. Unless the Replicat is integrated, the target's key must also be DEFERRABLE:",
                        "HANDLETPKUPDATE"));
            } else if (finding instanceof Finding.UniqueConflict) {
                return List.of(otherIndex());
            } else if (error == Failure.NO_ROW || error == Failure.DUPLICATE) {
                return repairRow(error);
            }
            return List.of(Step.of(failure.nextStep()));
        } catch (Unwritable unwritable) {
            return List.of(Step.of(failure.nextStep() + " No SQL is given, since " + unwritable.reason() + "."));
        }
    }

    private Change change() {
        return requireNonNull(failure.change());
    }

    private Step resolve(@Nullable Change rival) {
        Operation operation = change().operation();
        boolean gone = rival != null && rival.operation() == Operation.DELETE;
        String rule = "COMPARECOLS (ON UPDATE ALL, ON DELETE ALL), RESOLVECONFLICT (" + operation
                + (gone ? "ROWMISSING" : "ROWEXISTS") + ", (DEFAULT, %s))";
        if (gone && operation == Operation.DELETE) {
            return Step.of("Both sites deleted the row. Add this to the table's MAP:", rule.formatted("DISCARD"));
        }
        String caution = gone && !change().missing().isEmpty()
                ? " The first inserts the row from this record, which lacks columns, so copy the row from the source instead."
                : "";
        return Step.of(
                "Decide which site wins, and make the other site agree. Add one of these to this table's MAP: the first keeps this change, and the second leaves the target as it is."
                        + caution,
                rule.formatted("OVERWRITE"),
                rule.formatted("DISCARD"));
    }

    private List<Step> repairRow(int error) throws Unwritable {
        String doubt = checkpoint == null
                ? "the input gives no checkpoint that this trail bears out"
                : checkpoint.doubtFor(failure);
        if (checkpoint == null || doubt != null) {
            return List.of(Step.of(
                    "The repair depends on the checkpoint: " + doubt
                            + ". Run this again with --applied-through SEQNO:RBA, or with the output of this in the input:",
                    "INFO " + process));
        }
        KeyState key = requireNonNull(failure.keyState());
        Change last = key.last();
        boolean rolledBack = last != null && !last.position().isBefore(checkpoint.position());
        if (last != null && rolledBack && key.held() == (error == Failure.DUPLICATE)) {
            // No repair of the target helps while the Replicat undoes it again just before the failure.
            return List.of(
                    last.transaction().equals(change().transaction())
                            ? Step.of(
                                    "The error comes from " + Evidence.of(last)
                                            + " in this same transaction, so no repair of the target helps. Apply the transaction by hand, and skip it.")
                            : Step.of(
                                    "The error comes from " + Evidence.of(last)
                                            + ", which was rolled back. Add this parameter and take BATCHSQL out, so that it is committed first; then explain the next abend:",
                                    "GROUPTRANSOPS 1"));
        } else if (rolledBack && error == Failure.DUPLICATE) {
            return List.of(otherIndex());
        }
        Story story = requireNonNull(failure.story());
        if (error == Failure.NO_ROW
                && story.isTraced()
                && new Repairs(given.keys(), checkpoint.position()).ofMissingRow(story)
                        instanceof Repair.NotYetMade later) {
            return List.of(putBackBeyond(later.first()));
        }
        RepairSql repairs = new RepairSql(trail, given.keys(), checkpoint.position(), given.instantiation());
        return error == Failure.NO_ROW ? List.of(putBack(repairs, checkpoint)) : clearTheWay(repairs);
    }

    private Step putBack(RepairSql repairs, Checkpoint from) {
        RepairSql.Script script = repairs.of(failure);
        Change applied = from.stated() ? null : from.lastBefore(failure);
        if (!script.runs()) {
            return Step.of(
                    "Put the row back by hand, as it stood at " + from.position()
                            + ". ggtrail has no statement that is sure to be right:",
                    script.text());
        }
        return Step.of(
                "Put the row back as it stood "
                        + (from.stated() ? "at the checkpoint, " : "before this transaction, at ") + from.position()
                        + ". "
                        + (applied == null
                                ? ""
                                : "That takes " + Evidence.of(applied)
                                        + " as applied; if INFO shows a checkpoint before that, give it with --applied-through. ")
                        + howToRun(),
                script.text(),
                "COMMIT;");
    }

    /** Rolled back and applied again, that change would bring the row; so it was committed already, or never reaches the target. */
    private Step putBackBeyond(Change made) {
        Position start = change().transaction().start();
        String cause = "The row comes from " + Evidence.of(made) + ", beyond the checkpoint. ";
        if (!made.position().isBefore(start)) {
            return Step.of(
                    cause
                            + "That is in this very transaction, so look for a FILTER, a MAP or a trigger that keeps it from the target.");
        }
        Story story = requireNonNull(new History(given.keys(), 1, start)
                .trace(new TrailScan(trail, problem -> {}), List.of(change()))
                .get(change().position()));
        RepairSql.Script script =
                new RepairSql(trail, given.keys(), start, given.instantiation()).of(failure.withStory(story));
        return Step.of(
                cause
                        + "An integrated, parallel or coordinated Replicat may have committed that already, and won't apply it again; then put the row back as it stood at "
                        + start + ". With any other, look for a FILTER or a MAP that keeps it from the target. "
                        + howToRun(),
                script.text(),
                script.runs() ? "COMMIT;" : "");
    }

    private String howToRun() {
        return (failure.row().isOfOracle() ? "" : "The SQL is Oracle's, so adapt it. ")
                + "It assumes no column mapping. If an Extract captures on the target, run it as a user that the Extract excludes:";
    }

    private List<Step> clearTheWay(RepairSql repairs) throws Unwritable {
        if (failure.finding() instanceof Finding.Inconclusive && given.keys().changesKey(change())) {
            throw new Unwritable("the row in the way may be one that the source still has");
        }
        Sql sql = repairs.sqlFor(failure);
        String condition = Sql.condition(given.keys().columns(change().table()), change()::value);
        return List.of(
                Step.of(
                        "Look at the row in the way, and keep a copy. If it equals this row or a later version of it, the Replicat may have been moved back; then reposition it instead. If there is none, "
                                + inOtherIndex() + ", or the Replicat maps the key:",
                        repairs.zoneFor(change().table()),
                        "SELECT * FROM " + failure.targetInSql() + " WHERE " + condition + ";"),
                Step.of(
                        "If the source's row should win, delete the target's. Mind any children that ON DELETE CASCADE would take with it. "
                                + howToRun(),
                        sql.delete(condition),
                        "COMMIT;"));
    }

    private Step otherIndex() {
        return Step.of("The key is not in the way, so " + inOtherIndex()
                + ". Mend the row that is in it, or drop that index if the source has none like it.");
    }

    private String inOtherIndex() {
        String constraint = failure.row().text(Field.CONSTRAINT);
        return "the duplicate is in another unique index" + (constraint == null ? "" : " (" + constraint + ")");
    }

    private Step fitDefinition(@Nullable Complaint complaint) throws Unwritable {
        if (failure.row().claims().isAboutDefinition()) {
            return Step.of(
                    "The table was altered, and the definition in use is older. If the process has SOURCEDEFS, make that file again with DEFGEN, or remove its OVERRIDE. Give the target the same columns. "
                            + "Without DDL capture, restart the Extract too, so that it writes the new definition.");
        }
        String table = "ALTER TABLE " + failure.targetInSql();
        if (complaint instanceof Complaint.TooLong tooLong) {
            Column source = change().table().column(tooLong.column());
            long length = Math.max(
                    tooLong.length(),
                    source == null || source.longestValue() > LONGEST_VARCHAR ? 0 : source.longestValue());
            if (source != null
                    && source.kind() == Column.Kind.TEXT
                    && !source.isNational()
                    && length <= LONGEST_VARCHAR) {
                return Step.of(
                        "Widen the target's column to the source's. This is for a VARCHAR2, so check its type first:",
                        table + " MODIFY (" + Sql.identifier(tooLong.column()) + " VARCHAR2(" + length + " CHAR));");
            }
            return Step.of("Widen the target's column " + tooLong.column() + " to at least " + length + ".");
        } else if (complaint instanceof Complaint.Refused refused) {
            return failure.row().claims().error() == Failure.NO_SUCH_COLUMN
                    ? Step.of("Add the column " + refused.column() + " to the target, as the source has it.")
                    : Step.of(
                            "Give the column a value with COLMAP, or allow NULL in it:",
                            table + " MODIFY (" + Sql.identifier(refused.column()) + " NULL);");
        }
        return Step.of(failure.nextStep() + " Then alter the target's column to match.");
    }

    private List<Step> logKey(Finding.KeyNotLogged finding) {
        Table table = change().table();
        List<Column> key = given.keys().columns(table);
        boolean carriesOwnKey = given.keys().isUnique(table)
                && key.stream()
                        .allMatch(column -> change().lookupValue(column).text() != null
                                && change().lookupValue(column).isKnown());
        return List.of(
                carriesOwnKey
                        ? Step.of(
                                "The record carries the source's key. If that is unique on the target too, add it to this table's MAP, under the target's column names:",
                                "KEYCOLS (" + key.stream().map(Column::name).collect(joining(", ")) + ")")
                        : Step.of(
                                "Nothing can add the key to the records that are written. If other columns that they carry identify the row, name those in KEYCOLS; else apply this change by hand, and skip it."),
                Step.of(
                        "For later changes, log the column on the source, after DBLOGIN there:",
                        "ADD TRANDATA " + table.name()
                                + (finding.columns().isEmpty()
                                        ? ", ALLCOLS"
                                        : ", COLS (" + String.join(", ", finding.columns()) + ")")));
    }

    private Step satisfyForeignKey(Finding.ForeignKey finding) throws Unwritable {
        Change own = change();
        List<Change> relatives = finding.relatives().stream()
                .map(Finding.ForeignKey.Relative::change)
                .toList();
        Operation awaited = finding.parentMissing() ? Operation.INSERT : Operation.DELETE;
        if (relatives.stream()
                .anyMatch(other -> other.operation() == awaited
                        && other.transaction().equals(own.transaction())
                        && other.position().isAfter(own.position()))) {
            return Step.of(
                    "The source checked the constraint only at the commit. Make the target's DEFERRABLE, and add this parameter:",
                    "DBOPTIONS DEFERREFCONST");
        }
        String target = failure.row().text(Field.TARGET);
        // A parent's table on the target is known only where the names are the source's.
        if (!finding.parentMissing()
                || failure.row().showsColumnMapping(own)
                || checkpoint == null
                || target == null
                || !TableName.agree(Sql.table(Sql.asTyped(target)), own.table().name())) {
            return Step.of(failure.nextStep());
        }
        Position from = checkpoint.position();
        Map<Position, Story> stories = new History(given.keys(), 1, from)
                .trace(
                        new TrailScan(trail, problem -> {}),
                        relatives.stream()
                                .filter(other -> other.position().isBefore(from))
                                .toList());
        String inserts = new RepairSql(trail, given.keys(), from, given.instantiation()).ofParents(stories.values());
        return inserts.isEmpty()
                ? Step.of(failure.nextStep())
                : Step.of(
                        "Put the likely parent on the target if it is absent, as it stood at " + from + ". "
                                + howToRun(),
                        inserts,
                        "COMMIT;");
    }
}

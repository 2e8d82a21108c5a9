package io.ggtrail.cli.explain;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Problem;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import java.util.List;

/** Words the findings that are about the record itself, or about other rows than its own. */
record RefusalText(FindingText.Wording wording, ExceptionRow row, Placement placement) {

    private static final int LONGEST_VALUE = 80;

    static boolean covers(Finding finding) {
        return finding instanceof Finding.DamagedTrail
                || finding instanceof Finding.DefinitionMismatch
                || finding instanceof Finding.KeyNotLogged
                || finding instanceof Finding.ForeignKey
                || finding instanceof Finding.Conflict;
    }

    FindingText of(Finding finding) {
        if (finding instanceof Finding.DamagedTrail damaged) {
            return damage(damaged.damage());
        }
        FindingText text = finding instanceof Finding.DefinitionMismatch mismatch
                ? mismatch(mismatch)
                : finding instanceof Finding.KeyNotLogged unlogged
                        ? unloggedKey(unlogged)
                        : finding instanceof Finding.ForeignKey family
                                ? foreignKey(family)
                                : conflict((Finding.Conflict) finding);
        return placement.change() != null
                ? text
                : new FindingText(
                        text.sentence() + " The record was not identified: " + placement.note() + ".", text.nextStep());
    }

    private FindingText damage(Complaint.Damage damage) {
        Problem found = damage.found();
        Change change = placement.change();
        String restore =
                "Get an undamaged copy of the file, or the same transactions from the trail of the hop before; skip them only as a last resort.";
        if (found != null) {
            return new FindingText(
                    "The trail is damaged at " + damage.position() + ": nothing can be read from " + found.from()
                            + (found.to().rba() == Long.MAX_VALUE ? " to the end of that file" : " up to " + found.to())
                            + "."
                            + (damage.named()
                                    ? ""
                                    : " The Replicat could still read a record there, so either this copy was damaged later or it is another hop's."),
                    restore);
        }
        String reported = "The process could not read a record at " + damage.position();
        if (change == null) {
            return new FindingText(
                    reported + ", and this copy shows no damage there: " + placement.note() + ".",
                    "Check that this is the file that the process reads, and that no ALTER put it in the middle of a record.");
        }
        String fault = Omissions.whyUnreadable(change);
        return fault != null
                ? new FindingText(reported + ", and it doesn't decode in this copy either: " + fault + ".", restore)
                : new FindingText(
                        reported
                                + ", though this copy has an undamaged one there. The process's own file may differ, or was still being written.",
                        "Run ggtrail verify on the very file that the process reads. If that finds no problem, start the process again.");
    }

    private FindingText mismatch(Finding.DefinitionMismatch finding) {
        Complaint complaint = finding.complaint();
        String fault;
        if (complaint instanceof Complaint.TooLong tooLong) {
            fault = tooLong.column() + " has a length of " + tooLong.length() + ", and "
                    + (row.claims().isAboutDefinition() ? "the definition in use" : "the target") + " allows "
                    + tooLong.allowed() + "." + valueOf(tooLong.column());
        } else if (complaint instanceof Complaint.UnknownIndex unknown) {
            Change change = placement.change();
            List<Column> columns = change == null ? List.of() : change.table().columns();
            fault = "The record has a column with index " + unknown.index()
                    + (unknown.index() < columns.size()
                            ? " (" + columns.get((int) unknown.index()).name() + ")"
                            : "") + ", counted from 0, and the definition in use has only "
                    + Printable.count(unknown.columns(), "column") + ".";
        } else if (complaint instanceof Complaint.Refused refused) {
            fault = "The target "
                    + (row.claims().error() == Failure.NO_SUCH_COLUMN ? "has no column " : "allows no NULL in ")
                    + refused.column() + "." + valueOf(refused.column());
        } else {
            fault = row.errorName()
                    + " means that the row doesn't fit the target's columns; the input doesn't say which.";
        }
        String reshapes = finding.reshapes().stream()
                .map(change -> change.operation() == Operation.DDL
                        ? Evidence.of(change)
                        : "a new definition, first used at " + change.position())
                .collect(joining(", and "));
        return new FindingText(
                fault
                        + (placement.change() == null
                                ? ""
                                : reshapes.isEmpty()
                                        ? " The trail shows no DDL or new definition for the table before it."
                                        : " Before it came " + reshapes + "."),
                "Compare the table's columns on the source and on the target, and any definitions file with both.");
    }

    private String valueOf(String name) {
        Change change = placement.change();
        Column column = change == null ? null : change.table().column(name);
        if (change == null || column == null) {
            return change == null ? "" : " The source's table has no column of that name.";
        }
        String text = RowText.of(change.value(column));
        return " The record at " + change.position() + " has " + column.name() + "="
                + (text.length() > LONGEST_VALUE
                        ? text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE / 2)) + "..."
                        : text)
                + ".";
    }

    private FindingText unloggedKey(Finding.KeyNotLogged finding) {
        Change valueAt = finding.valueAt();
        String columns = finding.columns().isEmpty() ? "a column of the key" : String.join(", ", finding.columns());
        return new FindingText(
                (valueAt == null
                                ? "The record does not carry " + columns
                                : "The record has NULL for " + columns + ", where " + wording.describe(valueAt)
                                        + " has a value")
                        + ", so the Replicat could not look for its row by that. The source probably doesn't log that column with every change.",
                "Add supplemental logging for it on the source, or give the Replicat KEYCOLS that the trail carries. If it has those already, name them with --key-columns.");
    }

    private FindingText foreignKey(Finding.ForeignKey finding) {
        Change own = placement.change();
        String relatives = finding.relatives().stream()
                .map(relative -> {
                    Change change = relative.change();
                    String fate = relative.failure() != null
                            ? "failed too (exception " + (relative.failure() + 1) + ")"
                            : own == null || change.position().isBefore(own.position())
                                    ? "came earlier, with no exception in this input"
                                    : change.transaction().equals(own.transaction())
                                            ? "comes later in the same transaction"
                                            : "comes later";
                    return Evidence.of(change) + " in " + change.table().name() + " "
                            + RowText.of(change.table().identifyingColumns(), change::value) + ", which " + fate;
                })
                .collect(joining("; "));
        String kin = finding.parentMissing() ? "parent" : "children";
        return new FindingText(
                (finding.parentMissing()
                                ? "A foreign key on the target found no parent for this row."
                                : "A foreign key on the target still has children of this row.")
                        + (own == null
                                ? ""
                                : relatives.isEmpty()
                                        ? " No change to another table has its column names and values, so the trail doesn't show the "
                                                + kin + "."
                                        : " By their column names and values, these changes are likely to its " + kin
                                                + ": " + relatives + "."),
                finding.parentMissing()
                        ? "Put the parent on the target. If it comes later in the transaction, make the constraint deferrable; if its table has another Replicat, keep the two tables together."
                        : "Find the children on the target. Their deletes may have failed or come later, or they may exist only there.");
    }

    private FindingText conflict(Finding.Conflict finding) {
        Change rival = finding.rival();
        return new FindingText(
                rival == null
                        ? "The target's row has other values than this change's before image, so something else changed it there."
                        : "The other site changed this row too, by " + wording.describe(rival)
                                + " in its own trail, and the later of the two changes was made without the earlier.",
                rival == null
                        ? "Give the other direction's trail with --peer to see that change. Then decide which wins, and add a RESOLVECONFLICT rule."
                        : "Decide which change wins, make the row equal on both sites, and add a RESOLVECONFLICT rule to both Replicats.");
    }
}

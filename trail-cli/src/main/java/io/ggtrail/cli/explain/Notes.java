package io.ggtrail.cli.explain;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.format.analysis.Break;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Incidents;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What matters about an exception beside its finding. */
final class Notes {
    private Notes() {}

    static List<String> of(ExceptionRow row, @Nullable Story story, Explainer.Given given, Incidents incidents) {
        List<String> notes = new ArrayList<>(row.flaws());
        Change change = story == null ? null : story.change();
        String weakness = WeakKeys.reason(row, change == null ? null : change.table(), given.keys());
        if (weakness != null) {
            notes.add("Weak key: " + weakness
                    + ", so the Replicat may have looked for another row than the source meant.");
        }
        if (story == null || change == null) {
            return notes;
        }
        Incidents.ParentDelete parent =
                change.operation() == Operation.DELETE && row.claims().error() == Failure.NO_ROW
                        ? incidents.parentDelete(change)
                        : null;
        if (parent != null) {
            notes.add("It follows the delete from " + parent.table() + " at " + parent.position()
                    + " in its transaction, so ON DELETE CASCADE on the target may have removed the row already.");
        }
        if (given.instantiation().lacks(change.table().name())) {
            notes.add("The instantiation file has no CSN for this table.");
        }
        if (!change.missing().isEmpty()) {
            notes.add("Missing columns: the record does not carry "
                    + change.missing().stream().map(Column::name).collect(joining(", ")) + ".");
        }
        if (!row.claims().errorAllows(change.operation())) {
            notes.add(row.errorName() + " is unusual for this operation: check that this is the Replicat's own trail.");
        }
        if (change.state() != TransactionState.COMMITTED) {
            notes.add("The record's transaction is " + change.state() + ", so it is not part of its key's history.");
        }
        String contradiction = Evidence.contradiction(story);
        if (contradiction != null) {
            notes.add("Uncaptured change: " + contradiction + ".");
        }
        Break unseen = story.latest().last() == null ? null : story.latest().doubt();
        if (unseen != null) {
            notes.add("The latest row may be out of date: " + Evidence.of(unseen) + ".");
        }
        return notes;
    }
}

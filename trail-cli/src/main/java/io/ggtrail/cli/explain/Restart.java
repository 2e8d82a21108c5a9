package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.file.Trail;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps from an abend to a running Replicat: the remedy, what may fail next, the start, and last a skip. */
final class Restart {

    private static final int KINDS_NAMED = 3;

    private final Trail trail;
    private final Explainer.Given given;
    private final String process;
    private final @Nullable Checkpoint checkpoint;
    private final Explanation failure;
    private final List<Step> steps = new ArrayList<>();

    Restart(Trail trail, Explainer.Given given, Group group, @Nullable Checkpoint checkpoint, Explanation failure) {
        this.trail = trail;
        this.given = given;
        this.process = group.inCommand();
        this.checkpoint = checkpoint;
        this.failure = failure;
    }

    List<Step> steps() {
        Change change = failure.change();
        Detours detours = new Detours(trail, given, process, checkpoint);
        if (failure.finding() instanceof Finding.DamagedTrail damaged) {
            return detours.aroundDamage(damaged.damage(), change);
        } else if (change == null) {
            return findTheRecord();
        }
        Ahead ahead = Ahead.read(
                trail,
                checkpoint == null ? change.transaction().start() : checkpoint.position(),
                change,
                failure.row().claims().error(),
                given.keys());
        if (failure.finding() instanceof Finding.Replayed) {
            steps.addAll(detours.pastCopies(
                    requireNonNull(requireNonNull(failure.story()).overlap())));
        } else if (failure.finding() instanceof Finding.BeforeInstantiation loaded) {
            steps.addAll(detours.pastLoad(loaded.loadedAt()));
        } else {
            steps.addAll(new Remedies(trail, given, process, checkpoint, failure).steps());
            addRowsAtRisk(ahead, change);
            steps.add(Step.of("Start it again:", "START " + process));
        }
        if (process.startsWith("REPLICAT")) {
            addSkip(ahead, change);
        }
        return steps;
    }

    private List<Step> findTheRecord() {
        List<Change> candidates = failure.placement().candidates();
        if (candidates.isEmpty()) {
            return List.of(Step.of(
                    "Find the record first: " + failure.placement().note()
                            + ". Name the trail that this process reads, with every file from its checkpoint on, and give its report, its discard file and the output of:",
                    "INFO " + process));
        }
        return List.of(
                Step.of(
                        "Find the record first. The discard file names it, so add that to the input, with the report and the output of:",
                        "INFO " + process),
                Step.of(
                        "If there is no discard file, add these parameters, take BATCHSQL out and start it. It will abend again, at the failing transaction and with the record in that file:",
                        "GROUPTRANSOPS 1",
                        "DISCARDFILE ./dirrpt/" + process.substring(process.indexOf(' ') + 1) + ".dsc, APPEND",
                        "START " + process),
                Step.of("Or, if you can tell which candidate it is, run this again with its position, such as --at "
                        + candidates.get(0).position() + "."));
    }

    private void addRowsAtRisk(Ahead ahead, Change failed) {
        if (ahead.atRiskCount() == 0 || failure.finding() instanceof Finding.TransientDuplicate) {
            return;
        }
        String rows = ahead.atRisk().stream()
                .map(change -> change.operation() + " " + change.table().name() + " "
                        + RowText.of(given.keys().columns(change.table()), change::lookupValue) + " at "
                        + change.position())
                .collect(joining("; "));
        boolean all = ahead.atRiskCount() == ahead.atRisk().size();
        steps.add(Step.of(
                Printable.count(ahead.atRiskCount(), "other row")
                        + " of this transaction may fail next in the same way, so check "
                        + (ahead.atRiskCount() == 1 ? "it" : "them") + " on the target too: " + rows
                        + (all ? "." : "; and so on:"),
                all
                        ? ""
                        : "ggtrail scan " + given.trailName() + " --from " + failed.position()
                                + (ahead.next() == null ? "" : " --to " + ahead.next())
                                + (failed.xid() == null || !failed.xid().matches("[\\w.:-]+")
                                        ? ""
                                        : " --xid " + failed.xid())));
    }

    /** SKIPTRANSACTION passes the first transaction after the checkpoint, whichever that is. */
    private void addSkip(Ahead ahead, Change failed) {
        String kinds = ahead.counts().entrySet().stream()
                .limit(KINDS_NAMED)
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(joining(", "));
        String loss = "Only as a last resort"
                + (failure.finding() instanceof Finding.OtherError ? ", and if the error is about this row" : "")
                + ", skip the transaction. That loses " + Printable.count(ahead.total(), "change") + " (" + kinds
                + (ahead.counts().size() > KINDS_NAMED ? " and others" : "") + ")";
        Position start = failed.transaction().start();
        String skip = "START " + process + " SKIPTRANSACTION";
        if (checkpoint == null || !checkpoint.stated()) {
            steps.add(Step.of(
                    loss + ". First check that INFO " + process + " shows the checkpoint at " + start
                            + ", or this skips another transaction; if it shows another, add that output to the input:",
                    skip));
        } else if (ahead.before() == 0) {
            steps.add(Step.of(loss + ":", skip));
        } else {
            steps.add(Step.of(
                    loss + ". The checkpoint is " + Printable.count(ahead.before(), "change")
                            + " earlier, so SKIPTRANSACTION would now pass another transaction. Set GROUPTRANSOPS 1 without BATCHSQL or parallel apply, start it, and let it abend with its checkpoint at "
                            + start + ". Then:",
                    skip));
        }
    }
}

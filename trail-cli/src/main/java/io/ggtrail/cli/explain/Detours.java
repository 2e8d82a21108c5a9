package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Ggsci;
import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Locator;
import io.ggtrail.format.analysis.Overlap;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The steps for an abend whose record should not be applied at all, or cannot be: copies, loaded changes and damage. */
record Detours(
        Trail trail,
        Explainer.Given given,
        String process,
        @Nullable Checkpoint checkpoint) {

    /**
     * Changes that the target has had already.
     *
     * @param end where the first transaction behind them starts, if the trail has one
     * @param risky how many change a key or a table without one, which HANDLECOLLISIONS may get wrong
     */
    private record Redundant(@Nullable Position end, long risky) {}

    List<Step> pastCopies(Overlap copies) {
        Position first = copies.first().start();
        Redundant stretch = read(
                first,
                change -> !change.transaction().start().isAfter(copies.last().start()));
        if (stretch.end != null
                && checkpoint != null
                && checkpoint.stated()
                && first.equals(firstChangeAt(checkpoint.position()))) {
            return List.of(Step.of(
                    "Nothing but copies lies between the checkpoint and " + stretch.end
                            + ", so moving past them loses nothing:",
                    Ggsci.alter(process, stretch.end),
                    "START " + process));
        }
        List<Step> steps = new ArrayList<>(withCollisions(
                "The copies start at " + first
                        + ". Moving past them could lose rolled-back work before them, or leave old values that applied copies put back. So run through them",
                stretch));
        if (checkpoint == null || !checkpoint.stated()) {
            steps.add(
                    0,
                    Step.of(
                            "Add the output of this to the input. If the checkpoint is where the copies start, there is a simpler way than the next steps:",
                            "INFO " + process));
        }
        return steps;
    }

    List<Step> pastLoad(String csn) {
        List<Step> steps = new ArrayList<>();
        steps.add(
                given.instantiation().isForAllTables()
                        ? Step.of(
                                "If the Replicat has applied nothing since the load, start it after the load's CSN, and you are done:",
                                "START " + process + " AFTERCSN " + csn)
                        : Step.of(
                                "If the Replicat has applied nothing since the load, add this parameter and start it, and you are done:",
                                "DBOPTIONS ENABLE_INSTANTIATION_FILTERING",
                                "START " + process));
        Redundant stretch = read(
                new Position(trail.firstFile().seqno(), 0),
                change -> change.csn() == null || Csn.compareTyped(requireNonNull(change.csn()), csn) <= 0);
        steps.addAll(withCollisions(
                "If it has, old values may have overwritten loaded ones. Load the tables again, or else run through the rest of those changes",
                stretch));
        return steps;
    }

    private List<Step> withCollisions(String why, Redundant stretch) {
        return List.of(
                Step.of(why + " with this parameter:", "HANDLECOLLISIONS", "START " + process),
                Step.of(
                        "As soon as its checkpoint is "
                                + (stretch.end == null ? "at the end of this trail" : "at " + stretch.end)
                                + " or later, take the parameter out, since it hides real errors:",
                        "SEND " + process + ", NOHANDLECOLLISIONS"),
                Step.of(
                        stretch.risky == 0
                                ? "None of those changes alters a key or is to a table without one, so their rows then equal the source's."
                                : stretch.risky
                                        + " of those changes alter a key or are to a table without one. HANDLECOLLISIONS can get such rows wrong, so compare them with the source."));
    }

    private Redundant read(Position from, Predicate<ChangeView> isInside) {
        long risky = 0;
        try (ChangeCursor changes = Ahead.from(trail, from)) {
            while (changes.next()) {
                if (changes.firstPosition().isBefore(from) || changes.state() == TransactionState.ABANDONED) {
                    continue;
                } else if (!isInside.test(changes)) {
                    return new Redundant(changes.transaction().start(), risky);
                }
                risky += changes.operation().hasRow()
                                && (given.keys().changesKey(changes)
                                        || !given.keys().isUnique(changes.table()))
                        ? 1
                        : 0;
            }
        }
        return new Redundant(null, risky);
    }

    private @Nullable Position firstChangeAt(Position position) {
        return read(position, change -> false).end;
    }

    List<Step> aroundDamage(Complaint.Damage damage, @Nullable Change atPosition) {
        Position at = damage.position();
        String verify = "ggtrail verify " + given.trailName();
        if (damage.found() == null && (atPosition == null || atPosition.fault() == null)) {
            return List.of(
                    Step.of(
                            "This copy has no damage at " + at + ". Check the very files that the process reads:",
                            verify),
                    atPosition != null
                            ? Step.of("If they are undamaged, start it again:", "START " + process)
                            : Step.of(
                                    "If they are undamaged and an ALTER put it there, find the start of the transaction that it should apply next:",
                                    "ggtrail locate " + given.trailName() + " --csn <CSN>"));
        }
        List<Step> steps = new ArrayList<>();
        steps.add(Step.of(
                "If a backup has an undamaged copy of file " + at.seqno()
                        + ", put that in its place, check it, and start again. Nothing is lost:",
                verify,
                "START " + process));
        steps.add(sendAgain(at));
        Locator.Skip skip = Locator.after(new TrailScan(trail, problem -> {}), at, problem -> {});
        Locator.Place next = skip.next();
        long sound = skip.counts().values().stream().mapToLong(Long::longValue).sum();
        if (next != null) {
            steps.add(Step.of(
                    "Only as a last resort, go on at the next whole transaction. That loses whatever the damaged bytes held"
                            + (sound == 0 ? "" : ", " + Printable.count(sound, "undamaged change") + " beside them")
                            + ", and all that lies between the checkpoint"
                            + (checkpoint == null || !checkpoint.stated() ? "" : " " + checkpoint.position())
                            + " and the damage:",
                    Ggsci.alter(process, next.position()),
                    "START " + process));
        }
        return steps;
    }

    /** A pump that is stopped by damage reads the Extract's own trail, which only the source's logs can give again. */
    private Step sendAgain(Position damage) {
        boolean stated = checkpoint != null && checkpoint.stated();
        Position from = stated ? requireNonNull(checkpoint).position() : new Position(damage.seqno(), 0);
        String csn = null;
        try (ChangeCursor changes = Ahead.from(trail, from)) {
            while (changes.next() && changes.firstPosition().isBefore(damage) && !(stated && csn != null)) {
                csn = changes.firstPosition().isBefore(from) && stated ? null : requireNonNullElse(changes.csn(), "");
            }
        }
        String known = csn == null || !csn.matches("[\\w:./-]+") ? "<CSN>" : csn;
        String which = known.startsWith("<")
                ? "the first transaction that is not applied"
                : stated
                        ? "CSN " + known + ", the first that is not applied"
                        : "CSN " + known
                                + ", the last before the damage (or from the checkpoint's, if INFO shows an earlier one)";
        return process.startsWith("EXTRACT")
                ? Step.of("Else have the Extract write these transactions again into a new file, from " + which
                        + ", while the source's logs still hold them. Then move the pump to that file.")
                : Step.of(
                        "Else have the pump send these transactions again into a new file, from " + which
                                + ". The first command gives its position:",
                        "ggtrail locate <the pump's input trail> --csn " + known,
                        "STOP EXTRACT <pump>",
                        "ALTER EXTRACT <pump>, ETROLLOVER",
                        "ALTER EXTRACT <pump>, EXTSEQNO <seqno>, EXTRBA <rba>",
                        "START EXTRACT <pump>",
                        "ALTER " + process + ", EXTSEQNO <the new file>, EXTRBA 0",
                        "START " + process);
    }
}

package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Exceptions;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Times;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Checkpoints;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.Findings;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.Incidents;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains any number of exceptions in a bounded number of passes over the trail. */
public final class Explainer {

    /** How many earlier and later changes all stories may keep between them, by default. */
    private static final int KEPT_CHANGES = 600_000;

    /**
     * What the user knows beside the exceptions.
     *
     * @param keys what identifies a row
     * @param instantiation what the target was loaded with
     * @param appliedThrough the Replicat's checkpoint
     * @param peer a scan of the other direction's trail
     * @param zone that of the times to show, and of those in the input that state none
     * @param historyLimit how many earlier and later changes to keep for each
     * @param trailName how commands name the trail
     * @param target the database to look at
     */
    public record Given(
            RowKeys keys,
            Instantiation instantiation,
            @Nullable Position appliedThrough,
            @Nullable TrailScan peer,
            @Nullable ZoneId zone,
            @Nullable Integer historyLimit,
            String trailName,
            @Nullable Target target) {

        Times times() {
            return new Times(requireNonNullElse(zone, ZoneOffset.UTC));
        }
    }

    private final Trail trail;
    private final Given given;
    private final Report report;
    private final Supplier<TrailScan> scans;
    private final Placer placer;

    public Explainer(Trail trail, Given given, Report report, Supplier<TrailScan> scans) {
        this.trail = trail;
        this.given = given;
        this.report = report;
        this.scans = scans;
        this.placer = new Placer(trail, report, scans);
    }

    public Answer explain(Exceptions input) {
        List<ExceptionRow> rows = input.rows();
        List<Placement> placements = place(input);
        Position stated = statedCheckpoint(input.group());
        int abend = abend(input, placements, stated);
        Change stoppedAt = abend < 0 ? null : placements.get(abend).change();
        boolean assumable = stoppedAt != null
                && stoppedAt.transaction().startSeen()
                && input.group().checkpoint() == null;
        Checkpoint checkpoint = stated != null
                ? new Checkpoint(stated, true)
                : assumable
                        ? new Checkpoint(requireNonNull(stoppedAt).transaction().start(), false)
                        : null;

        List<Change> traced = new ArrayList<>(Ranking.toTrace(rows, placements));
        placements.stream().map(Placement::change).filter(Objects::nonNull).forEach(traced::add);
        Map<Position, Story> stories = new History(
                        given.keys,
                        historyLimit(Math.max(rows.size(), traced.size())),
                        checkpoint == null ? null : checkpoint.position())
                .trace(scans.get(), traced);
        List<Failure> failures = IntStream.range(0, rows.size())
                .mapToObj(index -> failure(rows.get(index), placements.get(index)))
                .toList();
        List<Finding> findings = new Findings(
                        failures, given.instantiation::covering, given.keys, scans.get(), given.peer)
                .decide(stories);
        Incidents incidents = new Incidents(failures, findings, stories, given.keys, scans.get());

        String start = start();
        List<Explanation> explanations = inWords(rows, placements, stories, findings, incidents, start);
        if (given.target != null) {
            TargetLook.at(given.target, failures, stories, given.keys, report)
                    .forEach((index, look) ->
                            explanations.set(index, explanations.get(index).with(look)));
        }
        Explanation failure = abend < 0
                ? null
                : explanations.get(findings.get(abend) instanceof Finding.Repeat repeat ? repeat.first() : abend);
        return new Answer(
                explanations,
                IncidentText.of(incidents.all(), explanations, given),
                input.group(),
                checkpoint,
                failure,
                failure == null ? List.of() : new Restart(trail, given, input.group(), checkpoint, failure).steps(),
                "Files on disk: " + trail.seqnoRanges() + ". The trail reaches back to " + start + ".",
                Stream.concat(remarkOnTarget(explanations), remarks(input, failure != null).stream())
                        .toList());
    }

    /** Findings and incidents tell of the time of the failures, and rows may have come back since. */
    private static Stream<String> remarkOnTarget(List<Explanation> explanations) {
        List<TargetLook> ofMissing = explanations.stream()
                .filter(each -> each.row().claims().error() == Failure.NO_ROW)
                .map(Explanation::onTarget)
                .filter(Objects::nonNull)
                .toList();
        long absent = ofMissing.stream().filter(look -> look.row() == null).count();
        return ofMissing.size() < 2
                ? Stream.empty()
                : Stream.of("Of the " + ofMissing.size()
                        + " exceptions for a missing row, the target now lacks that key for " + absent
                        + " and has it for " + (ofMissing.size() - absent) + ".");
    }

    private List<String> remarks(Exceptions input, boolean standsStill) {
        List<String> remarks = new ArrayList<>(input.group().remarks());
        if (input.anyAbend() && !standsStill) {
            remarks.add("No steps are given, since "
                    + (input.group().isRunning()
                            ? "INFO shows the process running. If that output is older than the abend, leave it out."
                            : "the process has been started again, or has got past the failure."));
        }
        String own = trail.firstFile().baseName();
        input.rows().stream()
                .map(row -> row.text(Field.TRAIL_NAME))
                .filter(name -> name != null && own.matches("..\\d{6}.*") && !own.startsWith(name))
                .findFirst()
                .ifPresent(name ->
                        remarks.add("The messages are about a trail named " + name + ", and these files are named "
                                + own.substring(0, 2) + ". Positions hold only in the process's own trail."));
        return remarks;
    }

    private List<Placement> place(Exceptions input) {
        input.rows().forEach(row -> row.flaws().forEach(flaw -> report.incomplete(row.place() + ": " + flaw)));
        List<Placement> placements = placer.place(input, given.zone);
        for (int index = 0; index < placements.size(); index++) {
            Change change = placements.get(index).change();
            input.rows().get(index).keyFlaws(change).forEach(report::incomplete);
            if (change != null) {
                report.omissions().check(change);
                report.omissions().checkValues(change);
            }
        }
        return placements;
    }

    private @Nullable Position statedCheckpoint(Group group) {
        Position shown = group.isRunning() ? null : group.checkpoint();
        try {
            return given.appliedThrough != null || shown == null
                    ? given.appliedThrough
                    : Checkpoints.settle(trail, shown);
        } catch (TrailException unfit) {
            report.incomplete("the checkpoint that INFO shows cannot be used: " + unfit.getMessage());
            return null;
        }
    }

    /** The index of the failure that keeps the Replicat from running, or -1. One beyond a checkpoint was rolled back. */
    private static int abend(Exceptions input, List<Placement> placements, @Nullable Position checkpoint) {
        IntPredicate ahead = index -> {
            Change change = placements.get(index).change();
            return checkpoint != null && change != null && !change.position().isBefore(checkpoint);
        };
        int logged = input.abend();
        if (logged >= 0) {
            return checkpoint == null || placements.get(logged).change() == null || ahead.test(logged) ? logged : -1;
        }
        List<Integer> rolledBack =
                IntStream.range(0, placements.size()).filter(ahead).boxed().toList();
        return rolledBack.size() == 1 ? rolledBack.get(0) : -1;
    }

    /** By default it is lower for very many stories, to keep memory linear. */
    private int historyLimit(int stories) {
        return given.historyLimit != null
                ? Math.max(1, given.historyLimit)
                : Math.max(3, Math.min(History.DEFAULT_LIMIT, KEPT_CHANGES / 2 / Math.max(1, stories)));
    }

    private Failure failure(ExceptionRow row, Placement placement) {
        Claims claims = row.claims();
        Change change = placement.change();
        Position stated = Placer.stated(row);
        Problem loss = stated == null ? null : placer.lossAt(stated);
        Problem damage = loss != null && loss.kind() == Problem.Kind.DAMAGE ? loss : null;
        boolean named = claims.complaint() instanceof Complaint.Damage;
        Complaint complaint = stated != null && (named || (damage != null && change == null))
                ? new Complaint.Damage(stated, damage, named)
                : claims.complaint();
        boolean positionLost =
                change != null && stated != null && stated.isAfter(change.lastPosition()) && loss != null;
        return new Failure(
                change, claims.error(), row.text(Field.TARGET), claims.table(), claims.csn(), positionLost, complaint);
    }

    private List<Explanation> inWords(
            List<ExceptionRow> rows,
            List<Placement> placements,
            Map<Position, Story> stories,
            List<Finding> findings,
            Incidents incidents,
            String start) {
        int[] incidentOf = new int[rows.size()];
        for (int incident = 0; incident < incidents.all().size(); incident++) {
            for (int index : incidents.all().get(incident).failures()) {
                incidentOf[index] = incident + 1;
            }
        }
        FindingText.Wording wording = new FindingText.Wording(given.times(), "the trail reaches back to " + start);
        List<Explanation> explanations = new ArrayList<>();
        long unsure = 0;
        for (int index = 0; index < rows.size(); index++) {
            ExceptionRow row = rows.get(index);
            Placement placement = Ranking.apply(row, placements.get(index), stories, given.keys);
            Story story = placement.change() == null
                    ? null
                    : stories.get(placement.change().position());
            Finding finding = findings.get(index);
            FindingText text = wording.of(finding, row, placement);
            unsure += story != null && finding instanceof Finding.Inconclusive ? 1 : 0;
            explanations.add(new Explanation(
                    index + 1,
                    row,
                    placement,
                    story,
                    finding,
                    Findings.rootOf(index, findings) + 1,
                    incidentOf[index],
                    text.sentence(),
                    text.nextStep(),
                    Notes.of(row, story, given, incidents),
                    null));
        }
        if (unsure > 0) {
            report.incomplete("the trail can't tell the cause of " + Printable.count(unsure, "exception"));
        }
        return explanations;
    }

    /** The first file, with the time of its first change. */
    private String start() {
        try (ChangeCursor changes = new ChangeCursor(trail, TrailListener.SILENT)) {
            return "file " + trail.firstFile().seqno()
                    + (changes.next() ? ", " + given.times().toSeconds(changes.time()) : "");
        }
    }
}

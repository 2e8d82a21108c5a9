package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.Findings;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Explains any number of exceptions in a bounded number of passes over the trail. */
public final class Explainer {
    /** How many earlier and later changes all stories may keep between them, by default. */
    private static final int KEPT_CHANGES = 600_000;

    private final Trail trail;
    private final RowKeys keys;
    private final Report report;
    private final Supplier<TrailScan> scans;
    private final Times times;

    public Explainer(Trail trail, RowKeys keys, Report report, Supplier<TrailScan> scans, ZoneId zone) {
        this.trail = trail;
        this.keys = keys;
        this.report = report;
        this.scans = scans;
        this.times = new Times(zone);
    }

    /** The default bound on each story's earlier and later changes: lower for very many, to keep memory linear. */
    public static int historyLimit(int exceptions) {
        return Math.max(3, Math.min(History.DEFAULT_LIMIT, KEPT_CHANGES / 2 / Math.max(1, exceptions)));
    }

    public List<Explanation> explain(List<ExceptionRow> rows, Instantiation instantiation, History history) {
        rows.forEach(row -> row.flaws().forEach(flaw -> report.incomplete(row.place() + ": " + flaw)));
        Placer placer = new Placer(trail, report, scans);
        List<Placement> placements = placer.place(rows);
        for (int index = 0; index < rows.size(); index++) {
            rows.get(index).keyFlaws(placements.get(index).change()).forEach(report::incomplete);
        }
        List<Change> changes = placements.stream()
                .map(Placement::change)
                .filter(Objects::nonNull)
                .toList();
        for (Change change : changes) {
            report.omissions().check(change);
            report.omissions().checkValues(change);
        }
        Map<Position, Story> stories = history.trace(scans.get(), changes);
        List<Failure> failures = IntStream.range(0, rows.size())
                .mapToObj(index -> failure(rows.get(index), placements.get(index), placer))
                .toList();
        List<Finding> findings = Findings.of(failures, stories, instantiation::covering, keys);

        FindingText.Wording wording = new FindingText.Wording(times, "the trail reaches back to " + start());
        List<Explanation> explanations = new ArrayList<>();
        for (int index = 0; index < rows.size(); index++) {
            ExceptionRow row = rows.get(index);
            Placement placement = placements.get(index);
            Story story = placement.change() == null
                    ? null
                    : stories.get(placement.change().position());
            FindingText text = wording.of(findings.get(index), row, placement);
            explanations.add(new Explanation(
                    index + 1,
                    row,
                    placement,
                    story,
                    findings.get(index),
                    text.sentence(),
                    text.nextStep(),
                    Notes.of(row, story, keys, instantiation)));
        }
        long unsure = explanations.stream()
                .filter(each -> each.finding() instanceof Finding.Inconclusive && each.change() != null)
                .count();
        if (unsure > 0) {
            report.incomplete("the trail can't tell the cause of " + Printable.count(unsure, "exception"));
        }
        return explanations;
    }

    private static Failure failure(ExceptionRow row, Placement placement, Placer placer) {
        Claims claims = row.claims();
        Change change = placement.change();
        Position stated = row.position();
        boolean positionLost =
                change != null && stated != null && stated.isAfter(change.lastPosition()) && placer.isLost(stated);
        return new Failure(change, claims.error(), row.text(Field.TARGET), claims.table(), claims.csn(), positionLost);
    }

    /** The first file, with the time of its first change. */
    public String start() {
        try (ChangeCursor changes = new ChangeCursor(trail, TrailListener.SILENT)) {
            return "file " + trail.firstFile().seqno() + (changes.next() ? ", " + times.toSeconds(changes.time()) : "");
        }
    }
}

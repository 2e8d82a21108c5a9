package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.history.Breaks;
import io.ggtrail.cli.history.History;
import io.ggtrail.cli.history.RowKeys;
import io.ggtrail.cli.history.Story;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.TextBuffer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Explains any number of exceptions in at most five passes over the trail. */
public final class Explainer {
    /** How many earlier and later changes all stories may keep between them, by default. */
    private static final int KEPT_CHANGES = 600_000;

    private final Trail trail;
    private final RowKeys keys;
    private final Report report;
    private final Supplier<TrailScan> scans;
    private Breaks breaks = new Breaks();
    private String start = "";

    public Explainer(Trail trail, RowKeys keys, Report report, Supplier<TrailScan> scans) {
        this.trail = trail;
        this.keys = keys;
        this.report = report;
        this.scans = scans;
    }

    /** The default bound on each story's earlier and later changes: lower for very many, to keep memory linear. */
    public static int historyLimit(int exceptions) {
        return Math.max(3, Math.min(History.DEFAULT_LIMIT, KEPT_CHANGES / 2 / Math.max(1, exceptions)));
    }

    public List<Explanation> explain(
            List<ExceptionRow> rows,
            Instantiation instantiation,
            int historyLimit,
            @Nullable Position checkpoint,
            ZoneId zone) {
        rows.forEach(row -> row.flaws().forEach(flaw -> report.incomplete(row.place() + ": " + flaw)));
        List<Placement> placements = new Placer(trail, report, scans).place(rows);
        for (int index = 0; index < rows.size(); index++) {
            rows.get(index).keyFlaws(placements.get(index).change()).forEach(report::incomplete);
        }
        List<Change> changes = placements.stream()
                .map(Placement::change)
                .filter(Objects::nonNull)
                .toList();
        TextBuffer scratch = new TextBuffer();
        for (Change change : changes) {
            report.shortfalls().check(change);
            report.shortfalls().checkValues(change, scratch);
        }
        History history = new History(keys, historyLimit, checkpoint);
        Map<Position, Story> stories = history.trace(scans.get(), changes);
        breaks = history.breaks();
        if (!changes.isEmpty()) {
            keys.requireTablesAmong(trail.tables().columnNames().keySet());
        }
        Times times = new Times(zone);
        start = describeStart(times);
        List<Explanation> explanations = new Findings(
                        instantiation, breaks, keys, times, "the trail reaches back to " + start)
                .decide(rows, placements, stories);
        long unsure = explanations.stream()
                .filter(each -> each.finding() == Finding.INCONCLUSIVE && each.change() != null)
                .count();
        if (unsure > 0) {
            report.incomplete(
                    "the history of " + Printable.count(unsure, "exception") + " has a part that could not be read");
        }
        return explanations;
    }

    /** Where the last {@link #explain} could not see. */
    public Breaks breaks() {
        return breaks;
    }

    /** After {@link #explain}: the first file, with the time of its first change. */
    public String start() {
        return start;
    }

    private String describeStart(Times times) {
        try (ChangeCursor changes = new ChangeCursor(trail, TrailListener.SILENT)) {
            return "file " + trail.firstFile().seqno() + (changes.next() ? ", " + times.toSeconds(changes.time()) : "");
        }
    }
}

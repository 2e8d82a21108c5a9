package io.ggtrail.cli;

import io.ggtrail.cli.exceptions.Exceptions;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.explain.Answer;
import io.ggtrail.cli.explain.DataReports;
import io.ggtrail.cli.explain.Explainer;
import io.ggtrail.cli.explain.Explanation;
import io.ggtrail.cli.explain.HtmlReport;
import io.ggtrail.cli.explain.RepairSql;
import io.ggtrail.cli.explain.Summary;
import io.ggtrail.cli.explain.TextReport;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Times;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Checkpoints;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class ExplainCommand extends Subcommand {
    private enum Format {
        TEXT,
        JSON,
        CSV,
        HTML
    }

    private final List<Path> sources = new ArrayList<>();

    private final ExceptionsOptions input = new ExceptionsOptions();

    private final TargetOptions targetOptions = new TargetOptions();
    private Format format = Format.TEXT;

    private boolean summaryOnly;
    private @Nullable String instantiation;

    private final KeyOptions keyOptions = new KeyOptions();

    private @Nullable Integer historyLimit;
    private @Nullable Path repairFile;
    private @Nullable String appliedThrough;

    private @Nullable String failingRecord;
    private @Nullable Path peer;
    private boolean conflictView;
    private final OutputOptions output = new OutputOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Explain an abend or any number of exceptions, from their records and their keys' histories.",
                "Examples:",
                "  ggtrail explain REP1.rpt REP1.dsc --trail dirdat/rt",
                "  ggtrail explain exceptions.csv --trail dirdat/ea",
                "  ggtrail explain ggserr.log --trail dirdat/ea --replicat REP1 --format html -o report.html",
                "  ggtrail explain exceptions.csv --trail dirdat/ea --repair-sql fix.sql --applied-through 9:1956",
                "  ggtrail explain --jdbc jdbc:oracle:thin:@db:1521/pdb --user ggadmin --table GG_EXCEPTIONS \\",
                "      --trail dirdat/ea");
        options.requiredPaths("--trail", "TRAIL", sources::add, TRAIL_HELP);
        input.declare(options);
        targetOptions.declare(options, "Look at each exception's row there too, read-only.");
        options.text(
                "--format", "FORMAT", typed -> format = format(typed, Format.values()), "text, json, csv or html.");
        options.flag("--summary", () -> summaryOnly = true, "Print only what the exceptions show together.");
        options.text(
                "--instantiation",
                "CSN|FILE",
                typed -> instantiation = typed,
                "One CSN, or an export of DBA_APPLY_INSTANTIATED_OBJECTS.");
        keyOptions.declare(options);
        options.number(
                "--history-limit",
                "N",
                typed -> historyLimit = typed,
                "How many earlier and later changes to list for each; 20 by default.");
        options.text(
                "--repair-sql", "FILE", typed -> repairFile = Path.of(typed), "Write SQL for review; it is never run.");
        options.text(
                "--applied-through",
                "POS",
                typed -> appliedThrough = typed,
                "The Replicat's checkpoint, where the input doesn't give it.");
        options.text(
                "--at",
                "POS",
                typed -> failingRecord = typed,
                "Which of the candidates the last failure is, if you know.");
        options.text(
                "--peer", "TRAIL", typed -> peer = Path.of(typed), "The other direction's trail, in a two-way set-up.");
        options.flag(
                "--conflict-view",
                () -> conflictView = true,
                "Show what conflict resolution would see of every update.");
        output.declare(options);
    }

    @Override
    boolean isLookUp() {
        return true;
    }

    @Override
    int run(Streams streams) throws IOException {
        Report report = new Report(streams);
        List<Path> trailPaths = input.withoutInputFiles(sources);
        try (Trail trail = open(trailPaths);
                Trail other = peer == null ? null : open(List.of(peer));
                Target target = targetOptions.open(statedZone());
                OutputFiles files = output.files(trail)) {
            OutputStream out = output.stream(files, streams);
            OutputStream repairs = repairFile == null ? null : files.stream(repairFile);
            Position checkpoint =
                    appliedThrough == null ? null : Checkpoints.settle(trail, Position.parse(appliedThrough));
            Exceptions exceptions = input.read(streams);
            Explainer.Given given = new Explainer.Given(
                    keyOptions.keys(),
                    instantiation == null ? Instantiation.NONE : Instantiation.of(instantiation, input.files(streams)),
                    checkpoint,
                    other == null ? null : Progress.scan(other, Range.ALL, report, streams),
                    statedZone(),
                    historyLimit,
                    Printable.inShell(trailPaths),
                    target);
            Answer answer = new Explainer(trail, given, report, () -> Progress.scan(trail, Range.ALL, report, streams))
                    .explain(failingRecord == null ? exceptions : exceptions.withLastAt(Position.parse(failingRecord)));
            List<Explanation> explanations = answer.explanations();
            if (explanations.stream()
                    .anyMatch(each -> each.story() != null && each.story().isTraced())) {
                keyOptions.requireTablesIn(trail);
            }
            if (repairs != null) {
                new RepairSql(trail, given.keys(), answer.checkpointForRepair(), given.instantiation())
                        .write(explanations, repairs, report);
            }
            print(answer, given.keys(), report.shortfalls(), out, streams);
            files.commit();
            if (format == Format.JSON || format == Format.CSV) {
                answer.remarks().forEach(report::note);
            }
            if (explanations.isEmpty()) {
                streams.message("the input holds no exceptions");
            }
            return report.finish(
                    trail, !explanations.isEmpty() && explanations.stream().allMatch(each -> each.change() != null));
        }
    }

    private void print(Answer answer, RowKeys keys, List<String> shortfalls, OutputStream out, Streams streams)
            throws IOException {
        Times times = new Times(zone());
        if (!summaryOnly && format == Format.JSON) {
            DataReports.json(answer, keys, times, out);
            return;
        }
        if (!summaryOnly && format == Format.CSV) {
            DataReports.csv(answer, keys, times, new Csv(out, output.csvStyle(streams)));
            return;
        }
        Summary summary = new Summary(
                answer.explanations(),
                keys,
                format == Format.JSON || format == Format.CSV ? times::iso : times::toSeconds,
                statedZone());
        if (format == Format.HTML) {
            new HtmlReport(answer, keys, times, conflictView).write(summary, shortfalls, !summaryOnly, out);
        } else if (format == Format.CSV) {
            summary.groups().writeCsv(out, output.csvStyle(streams));
        } else if (format == Format.JSON) {
            DataReports.summaryJson(answer, summary, shortfalls, out);
        } else if (summaryOnly) {
            new TextReport(answer, keys, times, conflictView).writeSummary(summary, shortfalls, out);
        } else {
            new TextReport(answer, keys, times, conflictView).write(summary, shortfalls, out);
        }
    }
}

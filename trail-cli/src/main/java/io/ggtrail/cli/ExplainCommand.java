package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.explain.DataReports;
import io.ggtrail.cli.explain.Explainer;
import io.ggtrail.cli.explain.Explanation;
import io.ggtrail.cli.explain.HtmlReport;
import io.ggtrail.cli.explain.RepairSql;
import io.ggtrail.cli.explain.Summary;
import io.ggtrail.cli.explain.TextReport;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Checkpoints;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    private Format format = Format.TEXT;

    private boolean summaryOnly;
    private @Nullable String instantiation;

    private final KeyOptions keyOptions = new KeyOptions();

    private @Nullable Integer historyLimit;
    private @Nullable Path repairFile;
    private @Nullable String appliedThrough;

    private final OutputOptions output = new OutputOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Explain each exception from its record and its key's history.",
                "Examples:",
                "  ggtrail explain exceptions.csv --trail dirdat/ea",
                "  ggtrail explain ggserr.log --trail dirdat/ea --replicat REP1 --format html -o report.html",
                "  ggtrail explain exceptions.csv --trail dirdat/ea --repair-sql fix.sql --applied-through 9:1956",
                "  ggtrail explain --jdbc jdbc:oracle:thin:@db:1521/pdb --user ggadmin --table GG_EXCEPTIONS \\",
                "      --trail dirdat/ea");
        options.requiredPaths("--trail", "TRAIL", sources::add, TRAIL_HELP);
        input.declare(options);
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
                "The Replicat's checkpoint, which --repair-sql needs.");
        output.declare(options);
    }

    @Override
    int run(Streams streams) throws IOException {
        if (repairFile != null && appliedThrough == null) {
            throw new TrailException(
                    "--repair-sql needs --applied-through SEQNO:RBA, the Replicat's checkpoint: a row taken from beyond it would collide when the Replicat gets there");
        }
        Report report = new Report(streams);
        try (Trail trail = open(input.withoutExceptionsFile(sources));
                OutputFiles files = output.files(trail)) {
            OutputStream out = output.stream(files, streams);
            OutputStream repairs = repairFile == null ? null : files.stream(repairFile);
            Position checkpoint =
                    appliedThrough == null ? null : Checkpoints.settle(trail, Position.parse(appliedThrough));
            List<ExceptionRow> rows = input.read(streams);
            Instantiation loaded =
                    instantiation == null ? Instantiation.NONE : Instantiation.of(instantiation, input.files(streams));
            RowKeys keys = keyOptions.keys();
            Explainer explainer =
                    new Explainer(trail, keys, report, () -> Progress.scan(trail, Range.ALL, report, streams), zone());
            int limit = historyLimit == null ? Explainer.historyLimit(rows.size()) : Math.max(1, historyLimit);
            List<Explanation> explanations = explainer.explain(rows, loaded, new History(keys, limit, checkpoint));
            if (explanations.stream()
                    .anyMatch(each -> each.story() != null && each.story().isTraced())) {
                keyOptions.requireTablesIn(trail);
            }
            if (repairs != null && checkpoint != null) {
                new RepairSql(trail, keys, checkpoint, loaded).write(explanations, repairs, report);
            }
            print(
                    explanations,
                    keys,
                    "Files on disk: " + trail.seqnoRanges() + ". The trail reaches back to " + explainer.start() + ".",
                    out,
                    streams);

            files.commit();

            if (rows.isEmpty()) {
                streams.message("the input holds no exceptions");
            }
            return report.finish(
                    trail, !rows.isEmpty() && explanations.stream().allMatch(each -> each.change() != null));
        }
    }

    private void print(
            List<Explanation> explanations, RowKeys keys, String trailLine, OutputStream out, Streams streams)
            throws IOException {
        Times times = new Times(zone());
        if (!summaryOnly && format == Format.JSON) {
            DataReports.json(explanations, keys, times, out);
            return;
        }
        if (!summaryOnly && format == Format.CSV) {
            DataReports.csv(explanations, keys, times, new Csv(out, output.csvStyle(streams)));
            return;
        }
        Summary summary = new Summary(
                explanations,
                keys,
                format == Format.JSON || format == Format.CSV ? times::iso : times::toSeconds,
                statedZone());
        List<Explanation> listed = summaryOnly ? List.of() : explanations;
        switch (format) {
            case HTML -> new HtmlReport(out, keys, times).write(summary, trailLine, listed);
            case CSV -> summary.groups().writeCsv(out, output.csvStyle(streams));
            case JSON -> {
                Map<String, @Nullable Object> json = Json.object("exceptions", explanations.size());
                summary.sections().forEach(section -> json.put(section.id(), section.json()));
                Json.line(out, json);
            }
            default -> {
                out.write(TextReport.summary(summary, trailLine).getBytes(UTF_8));
                TextReport text = new TextReport(keys, times);
                for (Explanation explanation : listed) {
                    out.write(text.of(explanation).getBytes(UTF_8));
                }
            }
        }
    }
}

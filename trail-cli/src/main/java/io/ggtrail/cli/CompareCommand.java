package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.compare.Comparison;
import io.ggtrail.cli.compare.ComparisonReport;
import io.ggtrail.cli.compare.IgnoredColumns;
import io.ggtrail.cli.compare.RepairScript;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.replica.ExportTarget;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.cli.sql.Session;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Checkpoints;
import io.ggtrail.format.analysis.Moment;
import io.ggtrail.format.analysis.Past;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

final class CompareCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON,
        CSV
    }

    private enum Dialect {
        ORACLE,
        POSTGRESQL
    }

    private @Nullable String appliedThrough;
    private final TargetOptions targetOptions = new TargetOptions();
    private @Nullable Path export;
    private @Nullable String encoding;
    private @Nullable Dialect dialect;
    private final List<String> tables = new ArrayList<>();
    private final KeyOptions keyOptions = new KeyOptions();
    private final List<String> ignoredColumns = new ArrayList<>();
    private boolean oneToOne;
    private @Nullable Path repairFile;
    private Format format = Format.TEXT;
    private final OutputOptions output = new OutputOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Compare every row that the trail touches, up to a Replicat's checkpoint, with the target.",
                "Examples:",
                "  ggtrail compare dirdat/rt --applied-through 9:1956 --repair-sql fix.sql \\",
                "      --target jdbc:oracle:thin:@db:1521/pdb --target-user auditor",
                "  ggtrail compare dirdat/rt --applied-through 9:1956 --table ORDERS --target-csv orders.csv");
        super.declare(options);
        options.text(
                "--applied-through",
                "POS",
                typed -> appliedThrough = typed,
                "The checkpoint that INFO REPLICAT shows once the Replicat is stopped.");
        targetOptions.declare(options, "It is only read.");
        options.text(
                "--target-csv",
                "FILE",
                typed -> export = Path.of(typed),
                "An export of one whole table of the target, instead.");
        options.text("--encoding", "NAME", typed -> encoding = typed, "Of that export, " + InputFiles.ENCODING_HELP);
        options.text(
                "--dialect",
                "NAME",
                typed -> dialect = format(typed, Dialect.values()),
                "The SQL that repairs an export's table: oracle (default) or postgresql.");
        options.texts("--table", "PATTERN", tables::add, "Only these tables; repeatable.");
        keyOptions.declare(options);
        options.texts(
                "--ignore-column", "TABLE.COL", ignoredColumns::add, "Neither read nor write this column; repeatable.");
        options.flag(
                "--one-to-one",
                () -> oneToOne = true,
                "No FILTER or COLMAP is at work: list and repair a column or a table even if nearly all of it is wrong.");
        options.text(
                "--repair-sql",
                "FILE",
                typed -> repairFile = Path.of(typed),
                "Write the SQL that repairs the target; it is never run.");
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text, json or csv.");
        output.declare(options);
    }

    @Override
    int run(Streams streams) throws IOException {
        if (appliedThrough == null) {
            throw new TrailException(
                    "compare needs --applied-through SEQNO:RBA, the checkpoint that INFO REPLICAT shows");
        } else if (targetOptions.namesDatabase() == (export != null)) {
            throw new TrailException("compare needs either --target URL or --target-csv FILE");
        } else if (export == null && (dialect != null || encoding != null)) {
            throw new TrailException("--dialect and --encoding go with --target-csv");
        }
        Report report = new Report(streams);
        RowKeys keys = keyOptions.keys();
        IgnoredColumns ignored = new IgnoredColumns(ignoredColumns);
        try (Trail trail = openTrail();
                OutputFiles files = output.files(trail);
                Target target = openTarget(streams, report);
                Comparison comparison = new Comparison(target, keys, ignored, oneToOne)) {
            OutputStream out = output.stream(files, streams);
            OutputStream repairs = repairFile == null ? null : files.stream(repairFile);
            Position checkpoint = Checkpoints.settle(trail, Position.parse(appliedThrough));
            try (Past past = read(trail, keys, checkpoint, target, report, streams)) {
                ignored.requireUseIn(trail.tables().columnNames());
                comparison.run(past, targetOptions.map(), Progress.of("comparing", streams));
            }
            comparison.reportGaps(report);
            if (repairs != null) {
                new RepairScript(comparison, target.isPostgres())
                        .write(checkpoint, new Session(trail, checkpoint).head(), report, repairs);
            }
            ComparisonReport differences = new ComparisonReport(comparison, report);
            switch (format) {
                case TEXT -> differences.writeText(checkpoint, out);
                case JSON -> differences.writeJson(out);
                case CSV -> differences.writeCsv(new Csv(out, output.csvStyle(streams)));
            }
            files.commit();
            return report.finish(trail, !differences.foundAny());
        }
    }

    private Target openTarget(Streams streams, Report report) {
        Target database = targetOptions.open(statedZone());
        if (database == null
                && !Files.isReadable(requireNonNull(export))
                && !export.toString().equals("-")) {
            throw new TrailException("cannot read " + export + ": no such file, or permission denied");
        }
        return database != null
                ? database
                : new ExportTarget(
                        new InputFiles(streams.in(), encoding, report::note),
                        requireNonNull(export),
                        targetOptions.map(),
                        dialect == Dialect.POSTGRESQL,
                        statedZone());
    }

    private Past read(Trail trail, RowKeys keys, Position checkpoint, Target target, Report report, Streams streams) {
        Selection selection = new Selection();
        tables.forEach(selection::table);
        TrailScan scan = new TrailScan(trail, report)
                .alsoReportingTo(report::countAsLoss)
                .onProgress(new Progress(streams, trail, Range.ALL).andThen(bytes -> target.check()));
        Past past = new Past(scan, selection, keys, Moment.ofCheckpoint(checkpoint));
        new KnownNames(trail).requireSense(selection, true);
        keyOptions.requireTablesIn(trail);
        targetOptions.map().requireUseIn(trail.tables().columnNames().keySet());
        report.omissions().addUnreadable(past.unreadable());
        if (export != null && past.tables().size() > 1) {
            throw new TrailException("an export holds one table; name it with --table, out of "
                    + StringUtils.abbreviate(
                            past.tables().stream().map(Table::name).collect(joining(", ")), 500));
        }
        return past;
    }
}

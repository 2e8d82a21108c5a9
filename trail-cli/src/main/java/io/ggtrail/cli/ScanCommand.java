package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.export.Batches;
import io.ggtrail.cli.export.CsvExport;
import io.ggtrail.cli.export.CsvLayouts;
import io.ggtrail.cli.export.Export;
import io.ggtrail.cli.export.LineExport;
import io.ggtrail.cli.export.SelectedColumns;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.PipeWatch;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.sql.SqlScript;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Replay;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Scope;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.WholeTransactions;
import io.ggtrail.format.write.SliceWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

final class ScanCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON,
        ROW_VALUES,
        CSV,
        OGG_JSON,
        CHANGE_TABLE,
        SQL,
        UNDO_SQL,
        TRAIL
    }

    private static final long FOLLOW_PAUSE_NANOS = 200_000_000;

    private final SelectionOptions choice = new SelectionOptions();

    private Format format = Format.TEXT;

    private boolean count;
    private boolean unmatched;
    private boolean follow;
    private boolean wholeTransactions;

    private final OutputOptions output = new OutputOptions();

    private final KeyOptions keyOptions = new KeyOptions();

    private boolean caughtUp;

    @Override
    void declare(Options options) {
        options.describe(
                "Print every change that matches, in trail order.",
                "Different options must all hold, as must repeats of --where; other repeats are alternatives.",
                "",
                "Examples:",
                "  ggtrail scan dirdat/ea --table ORDERS --key ID=9005",
                "  ggtrail scan backup.tar.gz --keys keys.csv --unmatched",
                "  ggtrail scan dirdat/ea --xid 2.14.650 --format undo-sql",
                "  ggtrail scan dirdat/ea --format csv --output tables");
        super.declare(options);
        choice.declare(options);
        options.text(
                "--format",
                "FORMAT",
                typed -> format = format(typed, Format.values()),
                "text, json, row-values, csv, ogg-json, change-table, sql, undo-sql or trail.");
        options.flag("--count", () -> count = true, "Print only how many changes match.");
        options.flag(
                "--unmatched",
                () -> unmatched = true,
                "Print the keys that matched no change, instead of the changes.");
        options.flag(
                "--whole-transactions",
                () -> wholeTransactions = true,
                "Print every change of each transaction in which one matches.");
        options.flag("--follow", () -> follow = true, "At the end of the trail, wait for more.");
        output.declare(options);
        keyOptions.declare(options);
    }

    @Override
    boolean isLookUp() {
        return choice.namesKeys() && !follow;
    }

    @Override
    int run(Streams streams) throws IOException {
        if (follow
                && (count || unmatched || output.path != null || format == Format.UNDO_SQL || format == Format.TRAIL)) {
            throw new TrailException(
                    "--follow never ends, so it cannot go with --count, --unmatched, --output, undo-sql or trail");
        }
        if (wholeTransactions && (follow || unmatched)) {
            throw new TrailException("--whole-transactions cannot go with --follow or --unmatched");
        }
        try (Trail trail = openTrail()) {
            return choice.answer(
                    trail,
                    streams,
                    statedZone(),
                    !follow,
                    query -> wholeTransactions ? answerWhole(query) : answer(query, choice.limit()));
        }
    }

    /** The limit counts the matches, so that it cuts no transaction. */
    private int answerWhole(Query query) throws IOException {
        WholeTransactions whole = new WholeTransactions(
                query.selection(), choice.limit(), query.report().omissions()::addUnjudged);
        query.requireSense(whole.find(query.scan()));
        Position nowhere = new Position(query.trail().firstFile().seqno(), 0);
        Range range = requireNonNullElse(whole.range(query.trail()), new Range(nowhere, nowhere));
        return answer(
                new Query(query.trail(), whole.selection(), range, query.keyFiles(), query.streams(), query.report()),
                Long.MAX_VALUE);
    }

    private int answer(Query query, long limit) throws IOException {
        Trail trail = query.trail();
        Selection selection = query.selection();
        Streams streams = query.streams();
        Report report = query.report();
        try (OutputFiles files = output.files(trail)) {
            Batches batches = new Batches(selection, report, limit);
            TrailScan scan = query.scan();
            if (count || unmatched) {
                OutputStream out = output.stream(files, streams);
                requireKeysIfUnmatched(selection);
                query.requireSense(scan.run(batches::counting));
                printTotals(selection, batches, out);
            } else if (format == Format.TRAIL) {
                try (SliceWriter slice = slice(trail, files)) {
                    query.requireSense(scan.run(() -> batches.copying(slice)));
                    slice.finish();
                }
            } else if (format == Format.SQL || format == Format.UNDO_SQL) {
                boolean found = writeSql(query, scan, limit, output.stream(files, streams));
                files.commit();
                return report.finish(trail, found);
            } else if (follow) {
                Export export = export(query, limit, files);
                try (PipeWatch reader = new PipeWatch()) {
                    scan.onProgress(bytes -> {}).follow(() -> batches.rendering(export), () -> pause(query, reader));
                }
            } else {
                Export export = export(query, limit, files);
                query.requireSense(scan.run(() -> batches.rendering(export)));
            }
            files.commit();

            return report.finish(trail, batches.delivered() > 0);
        }
    }

    /** Returns whether the script has any change. */
    private boolean writeSql(Query query, TrailScan scan, long limit, OutputStream out) throws IOException {
        Report report = query.report();
        boolean undo = format == Format.UNDO_SQL;
        Scope scope = new Scope(scan, query.selection(), limit, undo);
        RowKeys keys = keyOptions.keys();
        keyOptions.requireTablesIn(scan.trail());
        SqlScript script = new SqlScript(scan, scope, keys, undo, zone(), report.omissions(), out);
        Replay replay = new Replay(scope, keys, script);
        TrailScan strict = scan.alsoReportingTo(report::countAsLoss);
        if (follow) {
            try (PipeWatch reader = new PipeWatch()) {
                replay.follow(strict.onProgress(bytes -> {}), () -> {
                    script.commit();
                    pause(query, reader);
                });
            }
        } else {
            query.requireSense(undo ? replay.undo(strict) : replay.redo(strict));
        }
        script.commit();
        report.omissions().addUnjudged(replay.unjudged());
        return !script.isEmpty();
    }

    private void requireKeysIfUnmatched(Selection selection) {
        if (unmatched && (!selection.hasKeys() || choice.limit() != Long.MAX_VALUE)) {
            throw new TrailException("--unmatched needs --key or --keys, and cannot go with --limit");
        }
    }

    private void printTotals(Selection selection, Batches batches, OutputStream out) throws IOException {
        List<Key> keys = unmatched ? selection.unmatchedKeys() : List.of();
        if (count) {
            out.write(((unmatched ? keys.size() : batches.delivered()) + "\n").getBytes(UTF_8));
            return;
        }
        for (Key key : keys) {
            if (format == Format.JSON) {
                Json.line(out, Json.object("unmatched", key));
            } else {
                out.write((Printable.of(key.toString()) + "\n").getBytes(UTF_8));
            }
        }
    }

    private SliceWriter slice(Trail trail, OutputFiles files) {
        if (output.path == null) {
            throw new TrailException("--format trail needs --output FILE");
        }
        return new SliceWriter(trail, files.stream(output.path));
    }

    private Export export(Query query, long limit, OutputFiles files) {
        Streams streams = query.streams();
        if (format == Format.CSV || format == Format.CHANGE_TABLE) {
            return new CsvExport(
                    format == Format.CSV ? CsvLayouts.ROWS : CsvLayouts.CHANGE_TABLE,
                    output.csvStyle(streams),
                    zone(),
                    CsvExport.to(output.path, files, () -> output.stream(files, streams)),
                    follow || CsvExport.isFolder(output.path)
                            ? Map.of()
                            : SelectedColumns.of(query.scan(), query.selection(), limit));
        }
        OutputStream out = output.stream(files, streams);
        return switch (format) {
            case JSON -> LineExport.json(out, zone());
            case ROW_VALUES -> LineExport.rowValues(out);
            case OGG_JSON -> LineExport.oggJson(out);

            default -> LineExport.text(out, zone());
        };
    }

    private void pause(Query query, PipeWatch reader) {
        reader.check();
        Streams streams = query.streams();
        streams.flush();
        String nonsense = caughtUp
                ? null
                : new KnownNames(query.trail())
                        .nonsense(query.selection(), query.range().isAll());
        caughtUp = true;
        if (nonsense != null) {
            streams.message("note: waiting, but so far " + nonsense);
        }
        LockSupport.parkNanos(FOLLOW_PAUSE_NANOS);
    }
}

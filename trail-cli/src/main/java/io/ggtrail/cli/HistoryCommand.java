package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.export.CsvExport;
import io.ggtrail.cli.history.StateReport;
import io.ggtrail.cli.history.VersionReport;
import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.analysis.Moment;
import io.ggtrail.format.analysis.Past;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

final class HistoryCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON,
        CSV
    }

    private final SelectionOptions choice = new SelectionOptions();
    private @Nullable String asOf;
    private @Nullable String asOfCsn;
    private final KeyOptions keyOptions = new KeyOptions();
    private Format format = Format.TEXT;
    private final OutputOptions output = new OutputOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Print each version of some rows, or rebuild them as they were at one moment.",
                "Examples:",
                "  ggtrail history dirdat/ea --table CUSTOMERS --key ID=4711",
                "  ggtrail history dirdat/ea --table CUSTOMERS --key ID=4711 --as-of '2026-10-27 14:00' --zone local",
                "  ggtrail history dirdat/ea --table CUSTOMERS --as-of-csn 3820378 --format csv -o then.csv");
        super.declare(options);
        choice.declareRows(options);
        options.text(
                "--as-of",
                "TIME",
                typed -> asOf = typed,
                "The rows at this time, or at the end of this date. It needs an offset or --zone.");
        options.text("--as-of-csn", "CSN", typed -> asOfCsn = typed, "The rows once this CSN was committed.");
        keyOptions.declare(options);
        options.text(
                "--format",
                "FORMAT",
                typed -> format = format(typed, Format.values()),
                "text, json, or with an as-of csv.");
        output.declare(options);
    }

    @Override
    boolean isLookUp() {
        return choice.namesKeys();
    }

    @Override
    int run(Streams streams) throws IOException {
        if (!choice.choosesRows()) {
            throw new TrailException("history needs --table, and for some of its rows --key or --keys");
        } else if (asOf != null && asOfCsn != null) {
            throw new TrailException("history takes --as-of or --as-of-csn, not both");
        } else if (format == Format.CSV && asOf == null && asOfCsn == null) {
            throw new TrailException("--format csv needs --as-of or --as-of-csn; scan --format csv lists changes");
        }
        Instant time = asOf == null ? null : TypedTime.parseEnd(asOf, statedZone());
        Moment moment = time != null ? Moment.ofTime(time) : asOfCsn == null ? null : Moment.ofCsn(asOfCsn);
        String when = time != null ? new Times(zone()).toSeconds(TrailTime.of(time)) : "CSN " + asOfCsn;
        try (Trail trail = openTrail()) {
            return choice.answer(trail, streams, statedZone(), true, query -> answer(query, moment, when));
        }
    }

    private int answer(Query query, @Nullable Moment moment, String when) throws IOException {
        Report report = query.report();
        RowKeys keys = keyOptions.keys();
        try (OutputFiles files = output.files(query.trail())) {
            OutputStream out = format == Format.CSV && CsvExport.isFolder(output.path)
                    ? OutputStream.nullOutputStream()
                    : output.stream(files, query.streams());
            try (Past past =
                    new Past(query.scan().alsoReportingTo(report::countAsLoss), query.selection(), keys, moment)) {
                query.requireSense(true);
                keyOptions.requireTablesIn(query.trail());
                report.omissions().addUnjudged(past.unjudged());
                report.omissions().addUnreadable(past.unreadable());
                boolean found = moment == null
                        ? printVersions(past, keys, query, out)
                        : printRows(past, keys, when, query, files, out);
                files.commit();
                return report.finish(query.trail(), found);
            }
        }
    }

    private boolean printVersions(Past past, RowKeys keys, Query query, OutputStream out) {
        Report report = query.report();
        DoubleConsumer progress = Progress.of("following rows", query.streams());
        Set<String> tables = new HashSet<>();
        try (VersionReport versions =
                new VersionReport(format == Format.JSON, keys, new Times(zone()), report.omissions())) {
            past.forEachVersion(versions.andThen(version -> {
                tables.add(version.change().table().name());
                progress.accept(past.progress());
            }));
            boolean found = versions.write(out);
            past.tables().stream()
                    .filter(table -> tables.contains(table.name()))
                    .forEach(table -> remark(table, past, keys, report));
            noteUnmatched(query);
            return found;
        }
    }

    private static void remark(Table table, Past past, RowKeys keys, Report report) {
        if (!keys.isUnique(table)) {
            report.note(table + " may have no key, so equal rows can't be told apart; --key-columns names a key");
        }
        List<Change> ddl = past.ddlOnRowsOf(table);
        if (!ddl.isEmpty()) {
            report.note(Evidence.of(ddl.get(0)) + (ddl.size() > 1 ? " and " + (ddl.size() - 1) + " more" : "")
                    + " may have removed, brought or altered rows of " + table);
        }
    }

    private boolean printRows(Past past, RowKeys keys, String when, Query query, OutputFiles files, OutputStream out)
            throws IOException {
        Report report = query.report();
        if (format == Format.CSV
                && !CsvExport.isFolder(output.path)
                && !query.selection().hasKeys()
                && past.tables().size() > 1) {
            throw new TrailException(
                    "one CSV holds one table; narrow it with --table, or write a file for each with --output DIR");
        } else if (format == Format.TEXT) {
            out.write(("As of " + Printable.of(when) + "\n").getBytes(UTF_8));
        }
        StateReport rows = new StateReport(
                switch (format) {
                    case TEXT -> StateReport.text(out);
                    case JSON -> StateReport.json(out);
                    case CSV ->
                        StateReport.csv(CsvExport.to(output.path, files, () -> out), output.csvStyle(query.streams()));
                });
        DoubleConsumer progress = Progress.of("rebuilding rows", query.streams());
        past.forEachRow(states -> {
            rows.accept(states);
            progress.accept(past.progress());
        });
        past.keylessTables()
                .forEach(table ->
                        report.incomplete(table + " is left out: it may have no key; --key-columns names one"));
        if (past.startsAfterMoment()) {
            report.note("the trail starts after " + when + ", so it can't tell what happened from then to its start");
        } else if (past.endsBeforeMoment()) {
            report.note(
                    "the trail has nothing after " + when + "; what the source did since its last change is not known");
        }
        boolean found = rows.finish(report);
        rows.acceptUnseen(past.tables(), query.selection().unmatchedKeys(), keys);
        noteUnmatched(query);
        return found;
    }

    private static void noteUnmatched(Query query) {
        List<Key> unmatched = query.selection().unmatchedKeys();
        if (!unmatched.isEmpty()) {
            query.report()
                    .note("no change in files " + query.trail().seqnoRanges() + " has the key " + unmatched.get(0)
                            + (unmatched.size() > 1 ? ", or " + (unmatched.size() - 1) + " more of the keys" : ""));
        }
    }
}

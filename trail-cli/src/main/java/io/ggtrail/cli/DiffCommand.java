package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.DiffText;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Diff;
import io.ggtrail.format.analysis.DiffSide;
import io.ggtrail.format.analysis.Difference;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

final class DiffCommand extends Subcommand {
    private enum Format {
        TEXT,
        JSON
    }

    private final List<Path> sources = new ArrayList<>();
    private Format format = Format.TEXT;
    private final OutputOptions output = new OutputOptions();
    private boolean differs;

    @Override
    void declare(Options options) {
        options.describe(
                "Compare two trails, of which B was made from A: did the pump lose, repeat or alter anything?",
                "Examples:",
                "  ggtrail diff source/dirdat/ea target/dirdat/rt",
                "  ggtrail diff ea.tar.gz dirdat/rt --format json");
        options.operands(
                "A B", "1..*", sources::add, "Each a prefix such as dirdat/ea, a folder, a file or an archive.");
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text or json.");
        output.declareFile(options);
    }

    @Override
    int run(Streams streams) throws IOException {
        if (sources.size() != 2) {
            throw new TrailException("diff takes two trails, and got " + sources.size()
                    + "; name each by its prefix, such as dirdat/ea");
        }
        Report report = new Report(streams);
        try (Trail a = open(sources.subList(0, 1));
                Trail b = open(sources.subList(1, 2));
                OutputFiles files = output.files(a).alsoSparing(b)) {
            OutputStream out = output.stream(files, streams);
            try (Diff diff = new Diff(
                    scan(a, "A", report, streams).alsoReportingTo(report::countAsLoss),
                    scan(b, "B", report, streams))) {
                print(diff, out);
                remark(diff, report);
            }
            files.commit();
            b.checksumFailures().forEach(report);
            return report.finish(a, !differs);
        }
    }

    private static TrailScan scan(Trail trail, String name, Report report, Streams streams) {
        return Progress.scan(
                trail,
                Range.ALL,
                problem -> report.accept(new Problem(
                        problem.kind(), problem.from(), problem.to(), "in " + name + ", " + problem.message())),
                streams);
    }

    private void print(Diff diff, OutputStream out) {
        differs = !diff.original().tablesLeftOut().isEmpty();
        Consumer<Difference> found = difference -> differs = true;
        if (format == Format.TEXT) {
            DiffText text = new DiffText(
                    line -> Uncheck.run(() -> out.write((Printable.of(line) + "\n").getBytes(UTF_8))),
                    new Times(zone()),
                    Printable.inShell(sources.subList(0, 1)),
                    Printable.inShell(sources.subList(1, 2)));
            diff.forEach(found.andThen(text));
            text.finish(diff);
            return;
        }
        Times times = new Times(zone());
        diff.forEach(found.andThen(each -> Uncheck.run(() -> Json.line(
                out,
                Json.object(
                        "kind",
                        DiffText.name(each.kind()),
                        "csn",
                        each.csn(),
                        "xid",
                        each.xid(),
                        "a",
                        each.a(),
                        "b",
                        each.b(),
                        "commit_ts",
                        times.iso(each.time()),
                        "changes",
                        each.changes())))));
        for (String table : diff.original().tablesLeftOut()) {
            Uncheck.run(
                    () -> Json.line(out, Json.object("kind", "table-missing", "table", table, "a", null, "b", null)));
        }
    }

    private static void remark(Diff diff, Report report) {
        remark(diff.original(), "A", "B", report);
        remark(diff.copy(), "B", "A", report);
        Difference first = diff.firstUnjudged();
        if (first != null) {
            report.incomplete(Printable.count(diff.unjudged(), "transaction")
                    + " could not be compared, being lost in A or not decodable; the first has CSN " + first.csn());
        }
        Change withLobs = diff.copy().withLobs().first();
        if (withLobs != null) {
            report.note("LOB fragments are compared by their size alone; the first change with any is at "
                    + withLobs.position() + " in B");
        }
    }

    private static void remark(DiffSide side, String name, String other, Report report) {
        if (side.before() > 0) {
            report.note(name + " has " + Printable.count(side.before(), "transaction") + " from before the start of "
                    + other + ", not compared");
        }
        if (side.beyond() > 0) {
            report.note(name + " has " + Printable.count(side.beyond(), "transaction") + " from after the end of "
                    + other + ", not compared");
        }
        Change unnamed = side.withoutCsn().first();
        if (unnamed != null) {
            report.incomplete(name + " has " + Printable.count(side.withoutCsn().count(), "change")
                    + " with no CSN to be matched by; the first is at " + unnamed.position());
        }
    }
}

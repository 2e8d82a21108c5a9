package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Json;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.analysis.Verification;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

final class VerifyCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    private static final String NO_CHECKSUM = "Trails have no checksum, so a changed value cannot be detected.";

    private long failures;

    private Format format = Format.TEXT;

    @Override
    void declare(Options options) {
        options.describe(
                "Run every structural check, and name each damaged range.",
                "Examples:",
                "  ggtrail verify dirdat/ea",
                "  ggtrail verify dirdat/ea000000007 --format json");
        super.declare(options);
        options.text(
                "--format",
                "FORMAT",
                typed -> format = format(typed, Format.values()),
                "text, or json: a line for each problem, then the totals.");
    }

    @Override
    boolean usesIndex() {
        return false;
    }

    @Override
    int run(Streams streams) throws IOException {
        boolean json = format == Format.JSON;
        try (Trail trail = openTrail()) {
            List<String> notes = new ArrayList<>();
            Consumer<Problem> problems = problem -> {
                if (problem.kind() == Problem.Kind.TORN_TAIL) {
                    notes.add(problem.message());
                } else {
                    failures++;
                    print(problem, json, streams);
                }
            };
            Verification checks = new Verification(Progress.scan(trail, Range.ALL, problems, streams), problems);
            checks.remarks().forEach(remark -> notes.add(note(remark, trail)));
            notes.addAll(Evidence.of(checks.overlaps()));
            notes.add(NO_CHECKSUM);
            if (json) {
                Json.line(
                        streams.out(),
                        Json.object(
                                "sound",
                                failures == 0,
                                "problems",
                                failures,
                                "files",
                                trail.files().size(),
                                "changes",
                                checks.changes(),
                                "other_records",
                                checks.otherRecords(),
                                "notes",
                                notes));
            } else {
                streams.print((failures == 0 ? "No problem found" : Printable.count(failures, "problem")) + ": "
                        + Printable.count(trail.files().size(), "file") + ", "
                        + Printable.count(checks.changes(), "change") + " and "
                        + Printable.count(checks.otherRecords(), "other record") + " checked.\n");
                notes.forEach(note -> streams.print("Note: " + Printable.of(note) + "\n"));
            }
            return failures == 0 ? Report.ANSWERED : Report.FAILED;
        }
    }

    private static String note(Verification.Remark remark, Trail trail) {
        Position at = remark.position();
        return switch (remark.kind()) {
            case RENAMED ->
                trail.requireFile(requireNonNull(at).seqno()) + " was renamed: its header has sequence number "
                        + remark.detail();
            case NO_DEFINITION -> "columns were not checked against a definition: " + remark.detail();
            case NO_START -> "the change at " + at + " has no CSN: " + remark.detail();
            case OPEN_TRANSACTION ->
                "the trail ends inside the transaction that began at " + at
                        + ", which is normal while it is being written";
            case ABANDONED_TRANSACTION -> "a restart or an abort cut off the transaction that began at " + at;
            case UNKNOWN_TYPE -> "records of unknown type " + remark.detail() + " were checked as frames only";
        };
    }

    private static void print(Problem problem, boolean json, Streams streams) {
        String kind = problem.kind().name().toLowerCase(Locale.ROOT);
        if (!json) {
            streams.print(kind + ": " + Printable.of(problem.message()) + "\n");
            return;
        }
        try {
            Json.line(
                    streams.out(),
                    Json.object(
                            "problem",
                            kind,
                            "seqno",
                            problem.from().seqno(),
                            "rba",
                            problem.from().rba(),
                            "to_seqno",
                            problem.to().seqno(),
                            "to_rba",
                            problem.to().rba() == Long.MAX_VALUE
                                    ? null
                                    : problem.to().rba(),
                            "message",
                            problem.message()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

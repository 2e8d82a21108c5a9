package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Ggsci;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.StoryText;
import io.ggtrail.cli.output.TextTable;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Effect;
import io.ggtrail.format.analysis.Locator;
import io.ggtrail.format.analysis.Overlap;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class LocateCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    private static final String CONDITIONS = """

            Before you run it:
              - The Replicat must be stopped cleanly; a coordinated or parallel one must be synchronised first.
              - A Replicat that is moved backwards passes over transactions that it has already applied. To apply them
              again, add NOFILTERDUPTRANSACTIONS to the START line.
            """;

    private @Nullable String csn;
    private @Nullable String time;
    private @Nullable String after;
    private @Nullable String checkpoint;
    private @Nullable Path checkpointTrail;
    private String replicat = "<name>";

    private Format format = Format.TEXT;

    @Override
    void declare(Options options) {
        options.describe(
                "Find where a transaction starts, to reposition a Replicat.",
                "Examples:",
                "  ggtrail locate dirdat/ea --csn 3820378 --replicat REP1",
                "  ggtrail locate dirdat/ea --time '2026-10-28 22:00' --zone Europe/Oslo",
                "  ggtrail locate dirdat/ea --after 7:5310",
                "  ggtrail locate dirdat/new --checkpoint 9:1956 --checkpoint-trail dirdat/old");
        super.declare(options);
        options.text("--csn", "CSN", typed -> csn = typed, "The first transaction with this CSN or a later one.");
        options.text(
                "--time",
                "TIME",
                typed -> time = typed,
                "The first committed at or after this time, which needs an offset or --zone.");
        options.text(
                "--after",
                "SEQNO:RBA",
                typed -> after = typed,
                "The one after the transaction that holds this position.");
        options.text(
                "--checkpoint",
                "SEQNO:RBA",
                typed -> checkpoint = typed,
                "The first that a Replicat with this checkpoint has not applied.");
        options.text(
                "--checkpoint-trail",
                "OLD",
                typed -> checkpointTrail = Path.of(typed),
                "The trail that the checkpoint is in, if that is another.");
        options.text("--replicat", "NAME", typed -> replicat = typed, "The name to put in the ALTER and START lines.");
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text or json.");
    }

    @Override
    boolean isLookUp() {
        return true;
    }

    @Override
    int run(Streams streams) throws IOException {
        boolean json = format == Format.JSON;
        if (Stream.of(csn, time, after, checkpoint).filter(Objects::nonNull).count() != 1) {
            throw new TrailException("locate needs exactly one of --csn, --time, --after and --checkpoint");
        } else if (checkpointTrail != null && checkpoint == null) {
            throw new TrailException("--checkpoint-trail goes with --checkpoint");
        }
        Report report = new Report(streams);
        try (Trail trail = openTrail()) {
            TrailScan scan = Progress.scan(trail, Range.ALL, report, streams);
            Locator.Skip skip = after == null ? null : Locator.after(scan, Position.parse(after), report);
            List<Locator.Place> places = skip != null
                    ? Stream.ofNullable(skip.next()).toList()
                    : checkpoint != null
                            ? resume(scan, Position.parse(checkpoint), report, streams)
                            : search(scan, report);
            if (skip != null) {
                remark(skip, report);
            }
            places.forEach(place -> remark(place, report));
            Times times = new Times(zone());
            if (skip != null && !json) {
                streams.print(skipped(skip, times));
            }
            for (Locator.Place place : places) {
                print(place, skip, json, times, streams);
            }
            if (places.isEmpty()) {
                streams.message("no committed transaction "
                        + (skip != null
                                ? "follows that one yet"
                                : checkpoint != null ? "is left to apply" : "is at or past that")
                        + " in files " + trail.seqnoRanges());
            } else if (!json) {
                streams.print(CONDITIONS);
            }
            if (places.size() > 1) {
                report.note("the trail runs backwards, so " + places.size()
                        + " places qualify; the first skips nothing that qualifies");
            }
            return report.finish(trail, !places.isEmpty());
        }
    }

    private List<Locator.Place> resume(TrailScan scan, Position position, Report report, Streams streams) {
        if (checkpointTrail == null) {
            return new Resumption(scan, report).inOwnTrail(position);
        }
        try (Trail old = open(List.of(checkpointTrail))) {
            return new Resumption(scan, report).from(Progress.scan(old, Range.ALL, report, streams), position);
        }
    }

    private List<Locator.Place> search(TrailScan scan, Report report) {
        Locator.Search search = Locator.find(scan, target());
        List<Locator.Place> places = search.places();
        report.omissions().addUnjudged(search.unjudged());
        Evidence.of(search.overlaps()).forEach(report::note);
        if (places.size() > Locator.MAX_PLACES) {
            report.incomplete("more than " + Locator.MAX_PLACES + " places qualify; the rest were not looked for");
        }
        long firstFile = scan.trail().firstFile().seqno();
        if (!places.isEmpty() && !search.anyBelow() && firstFile > 0) {
            report.note("this is the first whole transaction on disk; earlier ones that qualify may be in files before "
                    + firstFile);
        }
        Locator.Place abandoned = search.abandoned();
        if (places.isEmpty() && abandoned != null) {
            report.incomplete("the transaction at " + abandoned.position()
                    + " qualifies, but it was cut off and has not been written again yet");
        }
        return places;
    }

    private static void remark(Locator.Skip skip, Report report) {
        for (Overlap overlap : skip.passed()) {
            if (overlap.firstCopy() != null) {
                report.note("passed over copies: " + Evidence.of(overlap));
            } else {
                report.incomplete("passed over what may be copies, and is lost if it is not: " + Evidence.of(overlap));
            }
        }
        Locator.Place next = skip.next();
        skip.overlaps().runs().stream()
                .filter(overlap -> next != null && !overlap.last().start().isBefore(next.position()))
                .findFirst()
                .ifPresent(overlap -> report.note("further on, " + Evidence.of(overlap)));
    }

    private static void remark(Locator.Place place, Report report) {
        if (place.effect() == Effect.HALF) {
            report.incomplete("the end of the transaction at " + place.position()
                    + " is not in the trail, so a Replicat cannot apply it whole");
        } else if (place.effect() == Effect.LATE) {
            report.note("the transaction at " + place.position() + " comes after work that the source committed later");
        } else if (place.effect() == Effect.OPEN) {
            report.note("the trail ends inside the transaction at " + place.position());
        }
    }

    private Locator.Target target() {
        return csn != null
                ? Locator.Target.ofCsn(csn)
                : Locator.Target.ofTime(TypedTime.parse(requireNonNull(time), statedZone()));
    }

    private static Map<String, Long> counts(Locator.Skip skip) {
        Map<String, Long> counts = new LinkedHashMap<>();
        skip.counts().forEach((kind, count) -> counts.put(kind.operation() + " " + kind.table(), count));
        return counts;
    }

    private void print(Locator.Place place, Locator.@Nullable Skip skip, boolean json, Times times, Streams streams)
            throws IOException {
        Position position = place.position();
        String command = Ggsci.alter("REPLICAT " + replicat, position);
        String start = "START REPLICAT " + replicat;
        if (json) {
            Map<String, @Nullable Object> object = Json.object(
                    "seqno",
                    position.seqno(),
                    "rba",
                    position.rba(),
                    "csn",
                    place.transaction().csn(),
                    "commit_ts",
                    times.iso(place.time()),
                    "xid",
                    place.transaction().xid(),
                    "command",
                    command,
                    "start",
                    start);
            if (skip != null) {
                object.put("skipped", counts(skip));
            }
            Json.line(streams.out(), object);
        } else {
            streams.print(Printable.of("Transaction at " + position + ": seqno " + position.seqno() + ", rba "
                            + position.rba() + ", CSN "
                            + requireNonNullElse(place.transaction().csn(), "none") + ", committed "
                            + times.readable(place.time()))
                    + "\n\n  " + Printable.of(command) + "\n  " + Printable.of(start) + "\n");
        }
    }

    private static String skipped(Locator.Skip skip, Times times) {
        long total = skip.counts().values().stream().mapToLong(Long::longValue).sum();
        TextTable counts = new TextTable();
        counts(skip).forEach((what, count) -> counts.row(count, what));
        StringBuilder text = new StringBuilder("This would skip " + Printable.count(total, "change")
                + (total > 0 ? ":\n" : ".\n") + counts.indented("  ") + "\n");
        text.append(StoryText.lines(skip.first(), times));
        return text
                + (total > skip.first().size()
                        ? "  and " + (total - skip.first().size()) + " more\n\n"
                        : total > 0 ? "\n" : "");
    }
}

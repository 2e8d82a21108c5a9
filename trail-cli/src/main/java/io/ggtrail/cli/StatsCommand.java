package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Section;
import io.ggtrail.cli.output.StatsSections;
import io.ggtrail.cli.output.TextTable;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Stats;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class StatsCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON,
        CSV
    }

    /** Up to this size, counting every key takes no time worth saving. */
    private static final long MOST_BYTES_COUNTED = 100_000_000;

    private boolean exact;

    private final SelectionOptions choice = new SelectionOptions();

    private @Nullable String interval;

    private Format format = Format.TEXT;

    private String section = "tables";

    private final OutputOptions output = new OutputOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Summarise a trail: tables, operations, rate, largest transactions, hottest keys, tables that commit together, and image coverage.",
                "Examples:",
                "  ggtrail stats dirdat/ea",
                "  ggtrail stats dirdat/ea --table 'SALES.*' --interval 15m --zone local",
                "  ggtrail stats dirdat/ea --format csv --section coverage");
        super.declare(options);
        choice.declare(options);
        options.text(
                "--interval",
                "LENGTH",
                typed -> interval = typed,
                "The width of a bar: 30s, 15m, 1h, 1d; a bare number is minutes.");
        options.flag(
                "--every-key",
                () -> exact = true,
                "Count every key. Those of a whole trail of over 100 MB are otherwise sampled.");
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text, json or csv.");
        options.text(
                "--section",
                "NAME",
                typed -> section = typed,
                "Which table CSV holds: tables (default), rate, largest_transactions, hot_keys, table_groups, table_pairs, coverage or other_records.");
        output.declare(options);
    }

    @Override
    int run(Streams streams) throws IOException {
        try (Trail trail = openTrail()) {
            return choice.answer(trail, streams, statedZone(), true, this::answer);
        }
    }

    private int answer(Query query) throws IOException {
        Streams streams = query.streams();
        Report report = query.report();
        try (OutputFiles files = output.files(query.trail())) {
            OutputStream out = output.stream(files, streams);
            Stats stats = new Stats(query.selection(), intervalSeconds(), zone(), choice.limit());
            if (!exact
                    && choice.takesEverything()
                    && query.trail().files().stream()
                                    .mapToLong(TrailFile::storedSize)
                                    .sum()
                            > MOST_BYTES_COUNTED) {
                stats.samplingKeys();
                report.note("the hottest keys are estimated from a sample; --every-key counts them");
            }
            boolean ended = stats.run(query.scan());
            report.omissions().addUnjudged(stats.unjudged());
            report.omissions().addUnreadable(stats.unreadable());
            stats.otherRecords().forEach(report::passedOver);
            query.requireSense(ended);
            print(stats, query.trail(), out, output.csvStyle(streams));
            files.commit();
            return report.finish(query.trail(), stats.changes() > 0);
        }
    }

    private void print(Stats stats, Trail trail, OutputStream out, Csv.Style style) throws IOException {
        Times zoned = new Times(zone());
        StatsSections report = new StatsSections(stats, trail, format == Format.TEXT ? zoned::toSeconds : zoned::iso);
        Map<String, @Nullable Object> totals = report.totals();
        List<Section> sections = report.sections(!choice.picksFromTransactions());
        if (format == Format.CSV) {
            sections.stream()
                    .filter(each -> each.id().equalsIgnoreCase(section))
                    .findFirst()
                    .orElseThrow(() -> new TrailException("unknown section '" + section + "'"
                            + Suggestions.nearest(
                                    section, sections.stream().map(Section::id).toList())))
                    .writeCsv(out, style);
        } else if (format == Format.JSON) {
            sections.forEach(each -> totals.put(each.id(), each.json()));
            Json.line(out, totals);
        } else {
            TextTable head = new TextTable();
            totals.forEach((name, value) -> head.row(name.replace('_', ' '), value == null ? null : value.toString()));
            out.write((head
                            + sections.stream()
                                    .map(each -> each.text(each.id().equals("rate") ? 1 : -1))
                                    .collect(joining()))
                    .getBytes(UTF_8));
        }
    }

    private long intervalSeconds() {
        if (interval == null) {
            return 0;
        }
        Matcher parts =
                Pattern.compile("(?i)([1-9]\\d{0,6}) ?(s|sec|m|min|h|d|)").matcher(interval.strip());
        if (!parts.matches()) {
            throw new TrailException("'" + interval + "' is not an interval, such as 30s, 15m, 1h or 1d");
        }
        return Long.parseLong(parts.group(1))
                * switch (parts.group(2).toLowerCase(Locale.ROOT)) {
                    case "s", "sec" -> 1;
                    case "h" -> 3600;
                    case "d" -> 86_400;
                    default -> 60;
                };
    }
}

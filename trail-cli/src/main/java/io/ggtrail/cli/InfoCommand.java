package io.ggtrail.cli;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Descriptions;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Section;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Inventory;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.scan.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

final class InfoCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    private boolean everyHeader;

    private Format format = Format.TEXT;

    @Override
    void declare(Options options) {
        options.describe(
                "List a trail's files, gaps, headers and table definitions.",
                "Examples:",
                "  ggtrail info dirdat/ea",
                "  ggtrail info backup.zip --format json");
        super.declare(options);
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text or json.");
        options.flag(
                "--headers", () -> everyHeader = true, "In text, show every file's header and not only the newest's.");
    }

    @Override
    int run(Streams streams) throws IOException {
        boolean json = format == Format.JSON;
        Report report = new Report(streams);
        try (Trail trail = openTrail()) {
            Inventory inventory = new Inventory(Progress.scan(trail, Range.ALL, report, streams));
            Times times = new Times(zone());
            Section files = new Section(
                    "files",
                    "Files",
                    "seqno",
                    "file",
                    "bytes",
                    "format",
                    "byte_order",
                    "changes",
                    "first_time",
                    "last_time",
                    "first_csn",
                    "last_csn");
            List<@Nullable FileHeader> headers = new ArrayList<>();
            for (TrailFile file : trail.files()) {
                headers.add(describe(trail, file, inventory.span(file), json ? times::iso : times::toSeconds, files));
            }
            Section gaps = new Section("gaps", "Missing files", "first_seqno", "last_seqno");
            trail.gaps().forEach(gap -> gaps.add(gap.from().seqno(), gap.to().seqno() - 1));
            List<Inventory.Version> tables =
                    inventory.tables().values().stream().flatMap(List::stream).toList();
            List<String> notes = Evidence.of(inventory.overlaps());
            if (json) {
                printJson(files, headers, gaps, tables, notes, streams);
            } else {
                streams.print(files.text().stripLeading() + gaps.text());
                notes.forEach(note -> streams.print("\nNote: " + Printable.of(note) + "\n"));
                printText(trail, headers, tables, streams);
            }
            return report.finish(true);
        }
    }

    private static @Nullable FileHeader describe(
            Trail trail, TrailFile file, Inventory.Span span, LongFunction<String> times, Section files) {
        try (RecordCursor records =
                new RecordCursor(trail, Bookmark.startOf(trail, file), problem -> {}).withinFile()) {
            FileHeader header = records.fileHeader();
            Long level = header == null || header.formatLevel().isEmpty()
                    ? null
                    : header.formatLevel().getAsLong();
            String order = !records.next() ? null : records.record().isLittleEndian() ? "little" : "big";
            boolean any = span.changes() > 0;
            files.add(
                    file.seqno(),
                    file.name(),
                    file.storedSize(),
                    level,
                    order,
                    span.changes(),
                    any ? times.apply(span.firstTime()) : null,
                    any ? times.apply(span.lastTime()) : null,
                    span.firstCsn(),
                    span.lastCsn());
            return header;
        }
    }

    private static void printJson(
            Section files,
            List<@Nullable FileHeader> headers,
            Section gaps,
            List<Inventory.Version> tables,
            List<String> notes,
            Streams streams)
            throws IOException {
        List<Map<String, @Nullable Object>> fileObjects = files.json();
        for (int index = 0; index < headers.size(); index++) {
            FileHeader header = headers.get(index);
            fileObjects.get(index).put("header", header == null ? null : Descriptions.json(header));
        }
        Json.line(
                streams.out(),
                Json.object(
                        "files",
                        fileObjects,
                        "gaps",
                        gaps.json(),
                        "notes",
                        notes,
                        "tables",
                        tables.stream()
                                .map(version -> Json.object(
                                        "table",
                                        version.table().name(),
                                        "from",
                                        version.from(),
                                        "columns",
                                        Descriptions.columnsJson(version.table()),
                                        "error",
                                        version.table().whyUndefined()))
                                .toList()));
    }

    private void printText(
            Trail trail, List<@Nullable FileHeader> headers, List<Inventory.Version> tables, Streams streams) {
        for (int index = everyHeader ? 0 : headers.size() - 1; index < headers.size(); index++) {
            FileHeader header = headers.get(index);
            if (header != null) {
                streams.print(
                        "\nHeader of file " + trail.files().get(index).seqno() + "\n" + Descriptions.text(header));
            }
        }
        for (Inventory.Version version : tables) {
            streams.print("\nTable " + Printable.of(version.table().name()) + ", from " + version.from() + "\n"
                    + Descriptions.columnsText(version.table()));
        }
    }
}

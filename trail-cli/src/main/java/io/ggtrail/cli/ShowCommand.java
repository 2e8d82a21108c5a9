package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.AnnotatedHex;
import io.ggtrail.cli.output.ChangeJson;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.cli.output.Descriptions;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.StoryText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

final class ShowCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON,
        ROW_VALUES
    }

    private static final int MAX_HEX_RECORDS = 200;

    private @Nullable String seqno;
    private @Nullable String rba;
    private final List<String> at = new ArrayList<>();

    private Format format = Format.TEXT;

    private boolean hex;
    private boolean history;

    private final KeyOptions keyOptions = new KeyOptions();

    @Override
    void declare(Options options) {
        options.describe(
                "Print the full record at a position.",
                "Examples:",
                "  ggtrail show dirdat/ea --seqno 7 --rba 5310",
                "  ggtrail show dirdat/ea000000007 --rba 5,310 --hex",
                "  ggtrail show dirdat --at 7:5310 --at 8:1956 --history --format json");
        super.declare(options);
        options.text(
                "--seqno",
                "N",
                typed -> seqno = typed,
                "The file's sequence number (TRAIL_SEQNO); optional for a single file.");
        options.text("--rba", "N", typed -> rba = typed, "The record's offset in that file (TRAIL_RBA).");
        options.texts("--at", "SEQNO:RBA", at::add, "Both at once; repeatable.");
        options.text(
                "--format", "FORMAT", typed -> format = format(typed, Format.values()), "text, json or row-values.");
        options.flag("--hex", () -> hex = true, "Add the annotated bytes.");
        options.flag(
                "--history",
                () -> history = true,
                "Fill missing columns from the key's earlier changes, and list those.");
        keyOptions.declare(options);
    }

    @Override
    int run(Streams streams) throws IOException {
        Report report = new Report(streams);
        try (Trail trail = openTrail()) {
            List<Position> positions = positions(trail);
            Map<Position, Seek.Found> byPosition = new Seek(trail).findAll(positions, refused -> {
                if (positions.size() == 1) {
                    throw refused;
                }
                report.incomplete(requireNonNull(refused.getMessage()));
            });
            List<Seek.Found> found = positions.stream()
                    .map(byPosition::get)
                    .filter(Objects::nonNull)
                    .toList();
            Map<Position, Story> stories = history ? stories(trail, found, report) : Map.of();
            trail.requireIntact();
            for (int index = 0; index < found.size(); index++) {
                streams.print(index > 0 && format == Format.TEXT ? "\n" : "");
                show(trail, found.get(index), stories, streams, report);
            }
            return report.finish(true);
        }
    }

    private List<Position> positions(Trail trail) {
        List<Position> positions = new ArrayList<>();
        if (rba != null && seqno == null && trail.files().size() > 1) {
            throw new TrailException("--rba needs --seqno; the trail's sequence numbers are " + trail.seqnoRanges());
        }
        if (rba != null) {
            positions.add(new Position(
                    seqno == null ? trail.firstFile().seqno() : Position.parseNumber(seqno),
                    Position.parseNumber(rba)));
        }
        for (String typed : at) {
            positions.add(Position.parse(typed));
        }
        if (positions.isEmpty() || (seqno != null && rba == null)) {
            throw new TrailException("show needs a position: --seqno N --rba N, or --at SEQNO:RBA");
        }
        return positions;
    }

    private Map<Position, Story> stories(Trail trail, List<Seek.Found> found, Report report) {
        List<Change> changes =
                found.stream().map(Seek.Found::change).filter(Objects::nonNull).toList();
        Position last = changes.stream()
                .map(Change::position)
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (last == null) {
            return Map.of();
        }
        Map<Position, Story> stories = new History(keyOptions.keys(), History.DEFAULT_LIMIT, null)
                .trace(new TrailScan(trail, report).within(new Range(Position.START, last)), changes);
        keyOptions.requireTablesIn(trail);
        return stories;
    }

    private void show(Trail trail, Seek.Found found, Map<Position, Story> stories, Streams streams, Report report)
            throws IOException {
        Times times = new Times(zone());
        Change change = found.change();
        TrailRecord record = found.record();
        found.passed().forEach(problem -> report.note(problem.message()));
        String bytes = hex ? annotatedBytes(trail, found) : null;
        Map<String, @Nullable Object> more =
                bytes == null ? Json.object() : Json.object("hex", bytes.lines().toList());
        if (change != null) {
            showChange(change, stories.get(change.position()), more, streams, report);
        } else if (format == Format.ROW_VALUES) {
            report.incomplete("there is no row at " + found.position() + "; --format text shows what is there");
        } else if (format == Format.JSON) {
            Map<String, @Nullable Object> json = record != null
                    ? Descriptions.json(record, times)
                    : Json.object(
                            "seqno",
                            found.position().seqno(),
                            "rba",
                            0,
                            "record",
                            "file header",
                            "header",
                            Descriptions.json(requireNonNull(found.header())));
            json.putAll(more);
            Json.line(streams.out(), json);
        } else {
            streams.print(
                    record != null
                            ? Descriptions.text(record, times)
                            : "FILE HEADER at " + found.position() + "\n"
                                    + Descriptions.text(requireNonNull(found.header())));
        }
        if (record != null && record.metadataFault() != null) {
            report.incomplete(
                    "the metadata record at " + found.position() + " cannot be read: " + record.metadataFault());
        }
        if (bytes != null && format != Format.JSON) {
            streams.print("\n" + bytes);
        }
    }

    private void showChange(
            Change change, @Nullable Story story, Map<String, @Nullable Object> more, Streams streams, Report report)
            throws IOException {
        Row row = story == null ? Row.of(change) : story.row();
        Times times = new Times(zone());
        report.omissions().check(change);
        report.omissions().checkValues(change);
        switch (format) {
            case JSON -> {
                if (story != null) {
                    more.put("history", ChangeJson.list(story.earlier(), times));
                }
                Json.line(streams.out(), ChangeJson.of(row, more, times));
            }
            case ROW_VALUES -> {
                if (change.operation().hasRow() && change.fault() == null) {
                    RowText.asInExceptionsTable(streams.out(), report.omissions())
                            .writeRow(change.table(), row::value);
                    streams.print("\n");
                }
            }
            default ->
                streams.print(ChangeText.of(row, times)
                        + (story == null ? "" : "\n" + StoryText.earlier(story, Integer.MAX_VALUE, times)));
        }
    }

    private static String annotatedBytes(Trail trail, Seek.Found found) {
        TrailRecord only = found.record();
        Change change = found.change();
        if (only == null || change == null || change.firstPosition().equals(change.lastPosition())) {
            return only == null
                    ? AnnotatedHex.of(requireNonNull(found.header()))
                    : AnnotatedHex.of(only, !only.isContinued());
        }
        StringJoiner text = new StringJoiner("\n");
        Position first = change.firstPosition();
        try (RecordCursor records = new RecordCursor(
                trail,
                first.seqno() == only.seqno()
                        ? Bookmark.before(only).at(first.rba())
                        : Bookmark.startOf(trail, trail.requireFile(first.seqno())),
                problem -> {})) {
            TrailRecord record = records.record();
            boolean continuation = false;
            for (int shown = 0;
                    records.next() && !record.position().isAfter(change.lastPosition());
                    continuation = record.isContinued()) {
                if (!record.position().isBefore(change.firstPosition())
                        && record.type() != RecordType.METADATA
                        && shown++ < MAX_HEX_RECORDS) {
                    text.add("record at " + record.position() + "\n"
                            + AnnotatedHex.of(record, !continuation && !record.isContinued()));
                } else if (shown > MAX_HEX_RECORDS) {
                    return text.add("and more records, up to " + change.lastPosition() + "\n")
                            .toString();
                }
            }
        }
        return text.toString();
    }
}

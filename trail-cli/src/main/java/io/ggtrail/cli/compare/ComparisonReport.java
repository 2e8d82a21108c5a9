package io.ggtrail.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.format.Position;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A comparison in each format. */
public final class ComparisonReport {
    private final Comparison comparison;
    private final Report report;
    private final Map<RowDifference.Kind, Long> counts = new EnumMap<>(RowDifference.Kind.class);

    private interface Printer {
        void print(RowDifference row) throws IOException;
    }

    public ComparisonReport(Comparison comparison, Report report) {
        this.comparison = comparison;
        this.report = report;
    }

    /** After it was written: whether anything differs. */
    public boolean foundAny() {
        return !counts.isEmpty() || !comparison.patterns().isEmpty();
    }

    public void writeText(Position checkpoint, OutputStream out) throws IOException {
        forEach(row -> {
            out.write(Printable.bytes(StringUtils.rightPad(row.kind().toString(), 11)
                    + row.table().name() + " " + row.keyText() + ", last changed at " + row.position()));
            for (ColumnPair pair : row.differing()) {
                RowDifference.Cell cell = row.cell(pair);
                out.write('\n');
                out.write(Printable.bytes("             " + pair.source() + ": trail " + visible(cell.trail())
                        + (cell.lastSeen() == null ? "" : " (last seen at " + cell.lastSeen() + ")") + ", target "
                        + visible(row.held(pair))));
            }
            out.write('\n');
        });
        StringBuilder text = new StringBuilder();
        comparison
                .patterns()
                .forEach(pattern -> text.append(Printable.of(pattern)).append(".\n"));
        long rows = comparison.tables().stream().mapToLong(table -> table.rows).sum();
        long unknown = comparison.tables().stream()
                .mapToLong(table -> table.columns.stream()
                        .mapToLong(pair -> table.counts(pair).unknown)
                        .sum())
                .sum();
        text.append(foundAny() ? "\n" : "")
                .append("Compared " + Printable.count(rows, "row") + " of "
                        + Printable.count(comparison.tables().size(), "table") + " as of " + checkpoint + ": ")
                .append(
                        !counts.isEmpty()
                                ? counts.entrySet().stream()
                                        .map(count -> count.getValue() + " " + count.getKey())
                                        .collect(joining(", "))
                                : foundAny() ? "no other difference" : "no difference")
                .append(
                        unknown == 0
                                ? ""
                                : ". That leaves out " + Printable.count(unknown, "value")
                                        + " that the trail doesn't tell")
                .append(
                        report.shortfalls().isEmpty()
                                ? ""
                                : ". The comparison is incomplete, since something is left out");
        out.write((text + ".\n").getBytes(UTF_8));
    }

    /** In quotes if it is empty, or has blanks at an end. */
    private static String visible(@Nullable String value) {
        return value != null && (value.isEmpty() || !value.equals(value.strip()))
                ? "'" + RowText.of(value) + "'"
                : RowText.of(value);
    }

    public void writeJson(OutputStream out) {
        forEach(row -> {
            Map<String, Object> columns = new LinkedHashMap<>();
            for (ColumnPair pair : row.differing()) {
                RowDifference.Cell cell = row.cell(pair);
                Map<String, @Nullable Object> values = Json.object("trail", cell.trail(), "target", row.held(pair));
                values.computeIfAbsent("last_seen", absent -> cell.lastSeen());
                columns.put(pair.source().name(), values);
            }
            Json.line(
                    out,
                    Json.object(
                            "kind",
                            row.kind(),
                            "table",
                            row.table().name(),
                            "key",
                            row.key(),
                            "columns",
                            columns,
                            "position",
                            row.position()));
        });
        comparison.patterns().forEach(report::note);
    }

    /** A line for each column that differs, and for each row that is missing or extra. */
    public void writeCsv(Csv csv) throws IOException {
        csv.line(List.of("kind", "table", "key", "position", "column", "trail", "target"));
        forEach(row -> {
            List<String> start = List.of(
                    row.kind().toString(),
                    row.table().name(),
                    row.keyText(),
                    row.position().toString());
            if (row.differing().isEmpty()) {
                start.forEach(csv::text);
                csv.cell(null).cell(null).cell(null).endLine();
            }
            for (ColumnPair pair : row.differing()) {
                start.forEach(csv::text);
                csv.text(pair.source().name());
                Stream.of(row.cell(pair).trail(), row.held(pair))
                        .forEach(value -> csv.value(RowText.of(value), pair.source()));
                csv.endLine();
            }
        });
        csv.flush();
        comparison.patterns().forEach(report::note);
    }

    private void forEach(Printer printer) {
        long inFlight = comparison.forEachDifference(row -> {
            counts.merge(row.kind(), 1L, Long::sum);
            try {
                printer.print(row);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        if (inFlight > 0) {
            report.note(Printable.count(inFlight, "row")
                    + " in flight: the target already has what a change after the checkpoint makes of "
                    + (inFlight == 1 ? "it" : "them") + ", so the Replicat may have gone on");
        }
    }
}

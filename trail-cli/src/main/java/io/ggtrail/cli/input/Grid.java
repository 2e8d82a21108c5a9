package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table read from text, whichever way it was saved.
 *
 * @param above the lines above the header, without empty ones and {@link Chatter}
 * @param header the columns' names
 * @param ruled whether a rule of dashes is under them
 * @param rows the rows below it, without empty ones and repeated headings
 * @param repeatedHeaders the lines that are left out only because they equal the header
 */
public record Grid(List<Line> above, Line header, boolean ruled, List<Line> rows, List<Line> repeatedHeaders) {
    /** How far down a header is looked for, behind a title or a spooled query. */
    static final int MAX_LINES_ABOVE = 200;

    /**
     * One row.
     *
     * @param number the line that it starts on, from 1
     * @param cells its cells; below the header, at least as many as that has
     * @param flaw why it cannot be trusted, or null
     * @param mayBeSeveral whether lines were joined that could also be rows of their own
     */
    public record Line(
            long number, List<String> cells, @Nullable String flaw, boolean mayBeSeveral) {
        Line(long number, List<String> cells, @Nullable String flaw) {
            this(number, cells, flaw, false);
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        String text() {
            return String.join(" ", cells).strip();
        }
    }

    /** The table under the first line that {@code isHeader} accepts, or null if there is no such line. */
    public static @Nullable Grid find(TextFile file, Predicate<List<String>> isHeader) {
        List<String> top = file.text().lines().limit(MAX_LINES_ABOVE).toList();
        for (int index = 0; index < top.size(); index++) {
            if (top.get(index).isBlank() || Chatter.is(top.get(index))) {
                continue;
            }
            AlignedTable aligned = AlignedTable.at(top, index);
            if (aligned != null && isHeader.test(aligned.header())) {
                return aligned.read(file.lines(), index);
            }
            Grid delimited = DelimitedTable.read(file, top, index, isHeader);
            if (delimited != null) {
                return delimited;
            }
        }
        return null;
    }

    /** The table of each sheet that has one. Other sheets are named, and refused if they may continue a table. */
    public static Map<TextFile, Grid> findInEach(
            List<TextFile> sheets, Predicate<List<String>> isHeader, Consumer<String> notes) {
        Map<TextFile, Grid> tables = new LinkedHashMap<>();
        for (TextFile sheet : sheets) {
            Grid grid = find(sheet, isHeader);
            if (grid != null) {
                tables.put(sheet, grid);
            }
        }
        for (TextFile other : sheets) {
            if (tables.isEmpty() || tables.containsKey(other)) {
                continue;
            }
            if (tables.keySet().stream().anyMatch(table -> width(table) > 1 && width(table) == width(other))) {
                throw other.error(1, "this sheet is as wide as the table on another, and lacks its header");
            }
            notes.accept(other.title() + " lacks the columns that are needed, and was not read");
        }
        return tables;
    }

    private static int width(TextFile file) {
        return requireNonNull(file.sheet()).width();
    }

    /** The lines before {@code header} that hold something, each as {@code split} makes cells of it. */
    static List<Line> above(List<String> lines, int header, Function<String, List<String>> split) {
        return header == 0
                ? List.of()
                : IntStream.range(0, header)
                        .filter(index -> !Chatter.is(lines.get(index)))
                        .mapToObj(index -> new Line(index + 1L, split.apply(lines.get(index)), null))
                        .filter(line -> line.filled() > 0)
                        .toList();
    }

    /** Sorting a sheet moves its header in among the rows, and those above it would pass for a title. */
    public void requireNoRowAbove(TextFile file) {
        long fewestCells = Math.max(
                2,
                rows.stream()
                        .limit(above.isEmpty() ? 0 : MAX_LINES_ABOVE)
                        .mapToLong(Line::filled)
                        .min()
                        .orElse(header.filled()));
        for (Line line : above) {
            if (line.filled() >= fewestCells && line.cells.size() >= header.filled()) {
                throw file.error(
                        line.number,
                        "this looks like a row, and the header is below it on " + file.place(header.number)
                                + "; put the header first");
            }
        }
    }

    /** A heading as a column's name: {@code Trail Seqno} is {@code TRAIL_SEQNO}. */
    public static String fold(String heading) {
        return heading.replace('\u00a0', ' ')
                .strip()
                .replace("\"", "")
                .replace(' ', '_')
                .replace('-', '_')
                .toUpperCase(Locale.ROOT);
    }
}

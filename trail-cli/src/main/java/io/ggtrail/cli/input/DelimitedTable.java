package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** CSV and its kin. The separator is the one that splits the header into the most cells. */
final class DelimitedTable {
    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");

    private DelimitedTable() {}

    static @Nullable Grid read(TextFile file, List<String> top, int linesAbove, Predicate<List<String>> isHeader) {
        CSVFormat best = bestFor(top.get(linesAbove), isHeader);
        return best == null
                ? null
                : grid(file, best, top, new Grid.Line(linesAbove + 1L, cells(top.get(linesAbove), best), null));
    }

    private static @Nullable CSVFormat bestFor(String line, Predicate<List<String>> isHeader) {
        CSVFormat best = null;
        int width = 0;
        for (String separator : SEPARATORS) {
            CSVFormat format = CSVFormat.DEFAULT
                    .builder()
                    .setDelimiter(separator)
                    .setIgnoreEmptyLines(false)
                    .setIgnoreSurroundingSpaces(true)
                    .setTrailingData(true)
                    .get();
            List<String> cells = cells(line, format);
            if (cells.size() > width && isHeader.test(cells)) {
                best = format;
                width = cells.size();
            }
        }
        return best;
    }

    /** The format of a table under that header. It keeps the blanks around cells, unless the header has some. */
    static CSVFormat formatOf(String header, Predicate<List<String>> isHeader) {
        CSVFormat trimming = requireNonNull(bestFor(header, isHeader));
        CSVFormat exact = trimming.builder().setIgnoreSurroundingSpaces(false).get();
        return cells(header, exact).equals(cells(header, trimming)) ? exact : trimming;
    }

    private static Grid grid(TextFile file, CSVFormat format, List<String> top, Grid.Line header) {
        List<Grid.Line> rows = new ArrayList<>();
        List<Grid.Line> repeats = new ArrayList<>();
        for (Grid.Line row : rows(file, format, header.cells(), header.number())) {
            (row.cells().equals(header.cells()) ? repeats : rows).add(row);
        }
        List<Grid.Line> above = Grid.above(top, (int) header.number() - 1, line -> {
            List<String> cells = line.isEmpty() ? List.of() : cells(line, format);
            return cells.isEmpty() ? List.of(line) : cells;
        });
        return new Grid(above, header, false, rows, repeats);
    }

    private static List<String> cells(String line, CSVFormat format) {
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return parser.getRecords().get(0).toList();
        } catch (IOException | UncheckedIOException notCsv) {
            return List.of();
        }
    }

    private static List<Grid.Line> rows(TextFile file, CSVFormat format, List<String> header, long linesToSkip) {
        List<Grid.Line> rows = new ArrayList<>();
        for (long skipped = linesToSkip; skipped >= 0; ) {
            skipped = forEachRow(
                    new BufferedReader(new StringReader(file.text())),
                    format,
                    header.size(),
                    skipped,
                    row -> rows.add(padded(row, header.size())),
                    footer -> {});
        }
        return rows;
    }

    /** Short rows stay short. It stops at a quote that is never closed, and returns its line; else -1. */
    static long forEachRow(
            BufferedReader text,
            CSVFormat format,
            int width,
            long linesToSkip,
            Consumer<Grid.Line> action,
            Consumer<String> chatter) {
        long number = linesToSkip + 1;
        try {
            for (long line = 0; line < linesToSkip; line++) {
                text.readLine();
            }
            CSVParser parser = format.parse(text);
            for (CSVRecord record : parser) {
                List<String> cells = Arrays.asList(record.values());
                if (isChatter(cells)) {
                    chatter.accept(cells.get(0));
                } else if (!isBlank(cells)) {
                    action.accept(line(number, cells, width));
                }
                number = linesToSkip + parser.getCurrentLineNumber() + 1;
            }
            return -1;
        } catch (IOException | UncheckedIOException unclosedQuote) {
            action.accept(new Grid.Line(
                    number, Collections.nCopies(width, ""), "a quote opens on this line and is never closed"));
            return number;
        }
    }

    private static Grid.Line line(long number, List<String> cells, int width) {
        boolean fits = cells.size() <= width || isBlank(cells.subList(width, cells.size()));
        return new Grid.Line(
                number,
                cells,
                fits
                        ? null
                        : "it has " + cells.size() + " cells and the header " + width
                                + "; quote values that hold the separator");
    }

    static Grid.Line padded(Grid.Line row, int width) {
        if (row.cells().size() >= width) {
            return row;
        }
        List<String> padded = new ArrayList<>(row.cells());
        padded.addAll(Collections.nCopies(width - padded.size(), ""));
        return new Grid.Line(row.number(), padded, null);
    }

    /** A spool that went through a spreadsheet has empty cells behind its footer. */
    private static boolean isChatter(List<String> cells) {
        return Chatter.is(cells.get(0)) && isBlank(cells.subList(1, cells.size()));
    }

    private static boolean isBlank(List<String> cells) {
        for (String cell : cells) {
            if (!cell.isBlank()) {
                return false;
            }
        }
        return true;
    }
}

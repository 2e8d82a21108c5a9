package io.ggtrail.cli.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** CSV and its kin. The separator is the one that splits the header into the most cells. */
final class DelimitedTable {
    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");

    private DelimitedTable() {}

    static @Nullable Grid read(TextFile file, String headerLine, int linesAbove, Predicate<List<String>> isHeader) {
        CSVFormat best = null;
        List<String> header = List.of();
        for (String separator : SEPARATORS) {
            CSVFormat format = CSVFormat.DEFAULT
                    .builder()
                    .setDelimiter(separator)
                    .setIgnoreEmptyLines(false)
                    .setIgnoreSurroundingSpaces(true)
                    .setTrailingData(true)
                    .get();
            List<String> cells = cells(headerLine, format);
            if (cells.size() > header.size() && isHeader.test(cells)) {
                best = format;
                header = cells;
            }
        }
        return best == null ? null : new Grid(header, rows(file, best, header, linesAbove + 1));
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
        BufferedReader text = new BufferedReader(new StringReader(file.text()));
        long number = linesToSkip + 1;
        try {
            for (long line = 0; line < linesToSkip; line++) {
                text.readLine();
            }
            CSVParser parser = format.parse(text);
            for (CSVRecord record : parser) {
                List<String> cells = Arrays.asList(record.values());
                if (!isBlank(cells) && !cells.equals(header) && !(cells.size() == 1 && Grid.isChatter(cells.get(0)))) {
                    rows.add(line(number, cells, header.size()));
                }
                number = linesToSkip + parser.getCurrentLineNumber() + 1;
            }
        } catch (IOException | UncheckedIOException unclosedQuote) {
            rows.add(new Grid.Line(
                    number, Collections.nCopies(header.size(), ""), "a quote opens on this line and is never closed"));
            rows.addAll(rows(file, format, header, number));
        }
        return rows;
    }

    private static Grid.Line line(long number, List<String> cells, int width) {
        if (cells.size() >= width) {
            boolean fits = isBlank(cells.subList(width, cells.size()));
            return new Grid.Line(
                    number,
                    cells,
                    fits
                            ? null
                            : "it has " + cells.size() + " cells and the header " + width
                                    + "; quote values that hold the separator");
        }
        List<String> padded = new ArrayList<>(cells);
        padded.addAll(Collections.nCopies(width - cells.size(), ""));
        return new Grid.Line(number, padded, null);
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

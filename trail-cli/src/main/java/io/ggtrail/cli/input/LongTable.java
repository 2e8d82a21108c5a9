package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A table that may be too long for memory. Delimited text is read as it is used; any other layout is read whole. */
public final class LongTable implements AutoCloseable {
    private static final int MOST_ABOVE_ROWS = 16 << 20;

    private final TextFile file;
    private final Grid grid;
    private final @Nullable BufferedReader rest;
    private final @Nullable CSVFormat format;

    private Grid.@Nullable Line last;
    private long rows;

    /** How many rows a footer says there are. */
    private long stated;

    private LongTable(TextFile file, Grid grid, @Nullable BufferedReader rest, @Nullable CSVFormat format) {
        this.file = file;
        this.grid = grid;
        this.rest = rest;
        this.format = format;
    }

    /** Null if no line near its top is a header. */
    public static @Nullable LongTable open(InputFiles files, Path path, Predicate<List<String>> isHeader) {
        try {
            BufferedInputStream in = files.open(path);
            if (InputFiles.isWorkbook(in)) {
                Map<TextFile, Grid> sheets =
                        Grid.findInEach(files.read(InputFiles.nameOf(path), in), isHeader, files::note);
                if (sheets.size() > 1) {
                    throw new TrailException(path + " has the table on " + sheets.size() + " sheets; export it as CSV");
                }
                return sheets.entrySet().stream()
                        .findFirst()
                        .map(sheet -> whole(sheet.getKey(), sheet.getValue()))
                        .orElse(null);
            }
            return ofText(InputFiles.nameOf(path), new BufferedReader(files.decode(in)), isHeader);
        } catch (IOException failure) {
            throw new TrailException("cannot read " + InputFiles.nameOf(path), failure);
        }
    }

    private static @Nullable LongTable ofText(String name, BufferedReader text, Predicate<List<String>> isHeader)
            throws IOException {
        text.mark(MOST_ABOVE_ROWS + 1);
        TextFile top = InputFiles.textFile(name, start(text, MOST_ABOVE_ROWS, Grid.MAX_LINES_ABOVE));
        text.reset();
        Grid grid = Grid.find(top, isHeader);
        if (grid != null && !grid.ruled()) {
            grid.requireNoRowAbove(top);
            return new LongTable(
                    top,
                    grid,
                    text,
                    DelimitedTable.formatOf(top.lines().get((int) grid.header().number() - 1), isHeader));
        }
        try (text) {
            TextFile all =
                    grid == null ? top : new TextFile(name, start(text, InputFiles.MAX_BYTES, Integer.MAX_VALUE), null);
            if (grid != null && text.read() >= 0) {
                throw InputFiles.tooLarge(name);
            }
            return grid == null ? null : whole(all, requireNonNull(Grid.find(all, isHeader)));
        }
    }

    private static String start(Reader text, int mostCharacters, int mostLines) throws IOException {
        StringBuilder start = new StringBuilder();
        for (int lines = 0, next;
                lines < mostLines && start.length() < mostCharacters && (next = text.read()) >= 0;
                lines += next == '\n' ? 1 : 0) {
            start.append((char) next);
        }
        return start.toString();
    }

    private static LongTable whole(TextFile file, Grid grid) {
        grid.requireNoRowAbove(file);
        return new LongTable(file, grid, null, null);
    }

    public List<String> header() {
        return grid.header().cells();
    }

    /** Whether blanks around a cell are layout, so that a text's own are lost. */
    public boolean isPadded() {
        return format == null || format.getIgnoreSurroundingSpaces();
    }

    /** Refuses a row that cannot be trusted, and a table that shows that it was cut off. */
    public void forEachRow(Consumer<Grid.Line> action) {
        Consumer<Grid.Line> checked = row -> {
            if (row.flaw() != null || row.mayBeSeveral()) {
                throw error(
                        row,
                        requireNonNullElse(
                                row.flaw(), "the next line may be the rest of this row, or another; export CSV"));
            } else if (!row.cells().equals(header())) {
                last = row;
                rows++;
                action.accept(DelimitedTable.padded(row, header().size()));
            }
        };
        Consumer<String> footers = line -> stated = Math.max(stated, Chatter.rowCount(line));
        if (rest == null || format == null) {
            grid.rows().forEach(checked);
            file.text().lines().forEach(footers);
        } else {
            DelimitedTable.forEachRow(
                    rest, format, header().size(), grid.header().number(), checked, footers);
        }
        if (last != null && last.cells().size() < header().size()) {
            throw error(
                    last,
                    "the last row has " + last.cells().size() + " cells and the header " + header().size()
                            + ", so the file may be cut off");
        } else if (stated > rows) {
            throw new TrailException(
                    file.title() + " says that it has " + stated + " rows, and holds " + rows + "; export it again");
        }
    }

    public TrailException error(Grid.Line row, String reason) {
        return file.error(row.number(), reason);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(rest);
    }
}

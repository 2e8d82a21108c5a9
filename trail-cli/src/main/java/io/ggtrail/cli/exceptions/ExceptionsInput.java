package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.format.TrailException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads exceptions from a file in any of its forms, or from a database. */
public final class ExceptionsInput {
    static final int MAX_ROWS = 1_000_000;

    private static final int MAX_LINES_ABOVE_JSON = 20;

    private final ColumnMap columns;
    private final @Nullable String replicat;

    /** {@code replicat} keeps only that Replicat's rows; without it, rows of several are refused. */
    public ExceptionsInput(ColumnMap columns, @Nullable String replicat) {
        this.columns = columns;
        this.replicat = replicat;
    }

    public List<ExceptionRow> read(ExceptionsDatabase database, String query) {
        return exceptions(database.read(query), "the query's result");
    }

    public List<ExceptionRow> read(Path path, InputFiles files) {
        List<TextFile> sheets = files.read(path);
        TextFile first = sheets.get(0);
        return exceptions(first.sheet() == null ? ofText(first) : ofWorkbook(sheets, files), first.name());
    }

    private List<InputRow> ofText(TextFile file) {
        Grid grid = Grid.find(file, this::isHeader);
        if (grid != null) {
            return rows(file, grid);
        }
        List<String> lines = file.lines();
        for (int first = 0; first < Math.min(lines.size(), MAX_LINES_ABOVE_JSON); first++) {
            if (JsonRows.startsJson(lines.get(first))) {
                return JsonRows.read(lines.subList(first, lines.size()), first + 1L, columns);
            }
        }
        if (ReplicatMessages.areIn(file.text().replace('\u00a0', ' ').replace(Undecodable.MARK, ' '))) {
            return ReplicatMessages.read(file);
        }
        List<InputRow> sideways = FieldValueRows.read(file, columns);
        if (sideways.isEmpty() && !file.text().contains("no rows selected")) {
            throw nothingToGoBy(file.name());
        }
        return sideways;
    }

    private List<InputRow> ofWorkbook(List<TextFile> sheets, InputFiles files) {
        Map<TextFile, Grid> tables = Grid.findInEach(sheets, this::isHeader, files::note);
        List<InputRow> rows = new ArrayList<>();
        tables.forEach((sheet, grid) -> rows.addAll(rows(sheet, grid)));
        if (tables.isEmpty() && sheets.size() == 1) {
            rows.addAll(FieldValueRows.read(sheets.get(0), columns));
        }
        if (tables.isEmpty() && rows.isEmpty()) {
            throw nothingToGoBy(sheets.get(0).name());
        }
        return rows;
    }

    /** A field/value line such as {@code TRAIL_RBA,5100} has a known name too, but a value beside it. */
    private boolean isHeader(List<String> cells) {
        long known = cells.stream().filter(cell -> columns.field(cell) != null).count();
        return columns.locates(cells)
                && (known > 1 || cells.size() != 2)
                && cells.stream().noneMatch(cell -> cell.matches("[-\\d.,]+|.*[:{}].*"));
    }

    private static List<InputRow> rows(TextFile file, Grid grid) {
        grid.requireNoRowAbove(file);
        List<String> header = grid.header().cells();
        List<InputRow> rows = new ArrayList<>();
        for (Grid.Line line : grid.rows()) {
            Map<String, @Nullable String> fields = new LinkedHashMap<>();
            for (int index = 0; index < header.size(); index++) {
                String cell = line.cells().get(index);
                if (!header.get(index).isBlank()) {
                    fields.putIfAbsent(header.get(index), cell.isEmpty() ? null : cell);
                }
            }
            rows.add(new InputRow(file.place(line.number()), fields, line.flaw()));
        }
        return rows;
    }

    private List<ExceptionRow> exceptions(List<InputRow> rows, String source) {
        if (rows.size() > MAX_ROWS) {
            throw new TrailException(source + " has more than " + MAX_ROWS + " exceptions, which is the limit");
        }
        Set<String> headings = new HashSet<>();
        rows.forEach(row -> headings.addAll(row.fields().keySet()));
        if (!headings.isEmpty()) {
            columns.requireChosenAmong(headings);
        }
        List<ExceptionRow> exceptions = new ArrayList<>();
        Set<String> replicats = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (InputRow row : rows) {
            ExceptionRow exception = new ExceptionRow(row, columns);
            String name = exception.text(Field.REPLICAT);
            if (name != null) {
                replicats.add(name);
            }
            if (replicat == null || name == null || replicat.equalsIgnoreCase(name)) {
                exceptions.add(exception);
            }
        }
        if (replicat == null ? replicats.size() > 1 : !replicats.isEmpty() && !replicats.contains(replicat)) {
            throw new TrailException(source + " has rows of " + String.join(", ", replicats)
                    + ", and each Replicat has its own trail; choose one with --replicat");
        }
        return exceptions;
    }

    private static TrailException nothingToGoBy(String source) {
        return new TrailException(source
                + " has no Replicat message, and no column that places a record: TRAIL_SEQNO with TRAIL_RBA, SRC_CSN, SRC_XID, KEY_VALUES, "
                + "SRCROWID or LOGPOSITION. Map other names with --column seqno=NAME --column rba=NAME");
    }
}

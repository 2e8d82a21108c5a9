package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.format.TrailException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads exceptions from a file in any of its forms, or from a database. */
public final class ExceptionsInput {
    static final int MAX_ROWS = 1_000_000;

    private static final int MAX_LINES_ABOVE_JSON = 20;

    private static final Pattern GROUPS_OWN_FILE = Pattern.compile("(?:^|[/\\\\])([A-Z][A-Z0-9_]{0,7})\\.(?:rpt|dsc)$");

    private final List<Group> groups = new ArrayList<>();
    private final Set<String> headings = new HashSet<>();
    private final ColumnMap columns;
    private final @Nullable String replicat;

    /** {@code replicat} keeps only that Replicat's rows; without it, rows of several are refused. */
    public ExceptionsInput(ColumnMap columns, @Nullable String replicat) {
        this.columns = columns;
        this.replicat = replicat;
    }

    public Exceptions read(ExceptionsDatabase database, String query) {
        return choose(List.of(exceptions(database.read(query), "the query's result")), "the query's result", null);
    }

    /** A failure that several of the files describe is one exception. */
    public Exceptions read(List<Path> paths, InputFiles files) {
        List<List<ExceptionRow>> ofEach = new ArrayList<>();
        List<String> names = new ArrayList<>();
        String likelyName = null;
        for (Path path : paths) {
            List<TextFile> sheets = files.read(path);
            TextFile first = sheets.get(0);
            String title = paths.size() == 1 ? "" : Path.of(first.name()).getFileName() + " ";
            List<InputRow> rows = first.sheet() == null ? ofText(first) : ofWorkbook(sheets, files);
            ofEach.add(exceptions(
                    title.isEmpty()
                            ? rows
                            : rows.stream()
                                    .map(row -> row.at(title + row.place()))
                                    .toList(),
                    first.name()));
            names.add(first.name());
            Matcher named = GROUPS_OWN_FILE.matcher(first.name());
            likelyName = likelyName == null && named.find() ? named.group(1) : likelyName;
        }
        return choose(ofEach, String.join(" with ", names), likelyName);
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
        ReplicatMessages messages = new ReplicatMessages(file);
        if (messages.recognised()) {
            groups.addAll(messages.groups());
            return messages.rows();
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
        rows.stream()
                .filter(row -> !row.fromMessages())
                .forEach(row -> headings.addAll(row.fields().keySet()));
        return rows.stream().map(row -> new ExceptionRow(row, columns)).toList();
    }

    /** Keeps what is of one process. A report that doesn't name it is most likely that of the group in its file's name. */
    private Exceptions choose(List<List<ExceptionRow>> files, String source, @Nullable String likelyName) {
        if (!headings.isEmpty()) {
            columns.requireChosenAmong(headings);
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        files.stream()
                .flatMap(List::stream)
                .map(row -> row.text(Field.REPLICAT))
                .filter(Objects::nonNull)
                .forEach(names::add);
        List<String> abended = groups.stream()
                .filter(Group::mayHaveAbended)
                .map(Group::name)
                .filter(Objects::nonNull)
                .toList();
        if (names.isEmpty() || replicat != null) {
            names.addAll(abended);
        }
        if (replicat == null ? names.size() > 1 : !names.isEmpty() && !names.contains(replicat)) {
            throw new TrailException(source + " has rows of " + String.join(", ", names)
                    + ", and each Replicat has its own trail; choose one with --replicat");
        }
        List<String> mentioned = groups.stream()
                .map(Group::name)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        String name = replicat != null
                ? replicat
                : names.stream().findFirst().orElse(mentioned.size() == 1 ? mentioned.get(0) : likelyName);
        Predicate<@Nullable String> chosen = other -> other == null || other.equalsIgnoreCase(name);
        Group group = groups.stream()
                .filter(each -> chosen.test(each.name()))
                .reduce(Group.named(name, false), Group::updated);
        return Exceptions.withCheckpoint(
                Merger.merge(files.stream()
                        .map(rows -> rows.stream()
                                .filter(row -> chosen.test(row.text(Field.REPLICAT)))
                                .toList())
                        .toList()),
                group,
                columns);
    }

    private static TrailException nothingToGoBy(String source) {
        return new TrailException(
                source
                        + " has no Replicat message, and no column that places a record: TRAIL_SEQNO with TRAIL_RBA, SRC_CSN, SRC_XID, KEY_VALUES, "
                        + "SRCROWID, LOGPOSITION, or a table with a time. Map other names with --column seqno=NAME --column rba=NAME");
    }
}

package io.ggtrail.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table of a report, which each format lays out in its own way.
 *
 * @param id its name in JSON
 * @param title its name for people
 * @param columns its columns' names in JSON and CSV
 * @param rows its rows
 */
public record Section(String id, String title, List<String> columns, List<List<@Nullable Object>> rows) {
    public Section(String id, String title, String... columns) {
        this(id, title, List.of(columns), new ArrayList<>());
    }

    public void add(@Nullable Object... cells) {
        rows.add(Arrays.asList(cells));
    }

    public List<Map<String, @Nullable Object>> json() {
        List<Map<String, @Nullable Object>> objects = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            Map<String, @Nullable Object> object = Json.object();
            for (int index = 0; index < columns.size(); index++) {
                object.put(columns.get(index), row.get(index));
            }
            objects.add(object);
        }
        return objects;
    }

    public List<String> headings() {
        List<String> headings = new ArrayList<>(columns);
        headings.replaceAll(column -> column.toUpperCase(Locale.ROOT).replace('_', ' '));
        return headings;
    }

    /** Nothing for a section with no rows. */
    public String text() {
        return text(-1);
    }

    /** With a bar behind each row for the number in that column. */
    public String text(int barColumn) {
        TextTable table = new TextTable().row(headings());
        long most = barColumn < 0 ? 0 : most(barColumn);
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> cells = flat(row);
            if (barColumn >= 0) {
                cells.add("#".repeat((int) Math.ceil(40.0 * number(row, barColumn) / most)));
            }
            table.row(cells);
        }
        return rows.isEmpty() ? "" : "\n" + title + "\n" + table.indented("  ");
    }

    /** The largest number in a column, and at least 1. */
    public long most(int column) {
        long most = 1;
        for (List<@Nullable Object> row : rows) {
            most = Math.max(most, number(row, column));
        }
        return most;
    }

    public static long number(List<@Nullable Object> row, int column) {
        return row.get(column) instanceof Number number ? number.longValue() : 0;
    }

    public void writeCsv(OutputStream out, Csv.Style style) throws IOException {
        Csv csv = new Csv(out, style).line(columns);
        rows.forEach(row -> csv.line(flat(row)));
        csv.flush();
    }

    /** The cells, with lists and booleans as words. */
    public static List<@Nullable Object> flat(List<@Nullable Object> row) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (Object cell : row) {
            cells.add(
                    cell instanceof Collection<?> list
                            ? list.stream().map(String::valueOf).collect(joining(", "))
                            : cell instanceof Boolean flag ? (flag ? "yes" : "no") : cell);
        }
        return cells;
    }
}

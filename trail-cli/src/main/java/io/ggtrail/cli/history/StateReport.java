package io.ggtrail.cli.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.export.CsvExport;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.RowState;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows at a moment, in each format. */
public final class StateReport {
    /** Writes one row. */
    public interface Printer {
        void print(RowState state) throws IOException;
    }

    private static final Comparator<RowState> BY_KEY = (left, right) -> {
        Iterator<Value> others = right.key().values().iterator();
        int order = 0;
        for (Map.Entry<Column, Value> own : left.key().entrySet()) {
            order = order != 0 || !others.hasNext() ? order : compare(own.getValue(), others.next());
        }
        return order;
    };

    private final Printer printer;
    private long rows;
    private long unknown;
    private long undecoded;
    private @Nullable String firstUnknown;

    public StateReport(Printer printer) {
        this.printer = printer;
    }

    /** Shorter numbers first, which puts whole ones in their order. */
    private static int compare(Value left, Value right) {
        String one = requireNonNullElse(left.text(), "");
        String other = requireNonNullElse(right.text(), "");
        int order = Integer.compare(
                left.type() == Value.Type.NUMBER ? one.length() : 0,
                right.type() == Value.Type.NUMBER ? other.length() : 0);
        return order != 0 ? order : one.compareTo(other);
    }

    public static Printer text(OutputStream out) {
        return state -> out.write(("\n" + StateText.of(state)).getBytes(UTF_8));
    }

    public static Printer json(OutputStream out) {
        return state -> {
            Map<Column, @Nullable String> key = new LinkedHashMap<>();
            state.key().forEach((column, value) -> key.put(column, value.text()));
            Map<Column, @Nullable String> row = new LinkedHashMap<>();
            Map<Column, @Nullable Position> origin = new LinkedHashMap<>();
            List<Column> lastSeen = new ArrayList<>();
            for (int index = 0; index < state.cells().size(); index++) {
                Column column = state.table().columns().get(index);
                RowState.Cell cell = state.cells().get(index);
                if (cell.value().isKnown()) {
                    row.put(column, cell.value().text());
                    origin.put(column, cell.source());
                }
                if (cell.origin() == RowState.Origin.LAST_SEEN) {
                    lastSeen.add(column);
                }
            }
            Json.line(
                    out,
                    Json.object(
                            "table",
                            state.table().name(),
                            "key",
                            key,
                            "exists",
                            state.exists(),
                            "row",
                            state.cells().isEmpty() ? null : row,
                            "missing",
                            state.exists() == null
                                    ? state.table().columns().stream()
                                            .filter(column -> key.keySet().stream()
                                                    .noneMatch(own -> own.name().equals(column.name())))
                                            .toList()
                                    : state.missing(),
                            "origin",
                            origin,
                            "last_seen",
                            lastSeen,
                            "note",
                            StateText.note(state)));
        };
    }

    /** A row that did not exist has only its key. */
    public static Printer csv(CsvExport.Destination destination, Csv.Style style) {
        Map<Table, Csv> writers = new HashMap<>();
        return state -> {
            Table table = state.table();
            Csv csv = writers.computeIfAbsent(
                    table,
                    absent -> new Csv(destination.of(table.name(), 1), style)
                            .line(Stream.concat(
                                            Stream.of("table", "exists"),
                                            table.columns().stream().map(Column::name))
                                    .toList()));
            csv.text(table.name()).cell(state.exists() == null ? "unknown" : state.exists());
            Map<String, Value> key = new HashMap<>();
            state.key().forEach((column, value) -> key.put(column.name(), value));
            for (Column column : table.columns()) {
                Value value = key.getOrDefault(column.name(), state.value(column));
                if (value.isKnown() || !Boolean.FALSE.equals(state.exists())) {
                    csv.value(RowText.of(value), column);
                } else {
                    csv.cell(null);
                }
            }
            csv.endLine().flush();
        };
    }

    /** Takes some rows of one table. */
    public void accept(List<RowState> states) {
        try {
            for (RowState state : states.stream().sorted(BY_KEY).toList()) {
                printer.print(state);
                rows++;
                if (state.exists() == null && unknown++ == 0) {
                    firstUnknown =
                            state.table().name() + " " + StateText.key(state) + ": " + StateText.whyUnknown(state);
                }
                undecoded +=
                        state.cells().stream().anyMatch(cell -> cell.value().reason() != null) ? 1 : 0;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Adds the keys that no change has, for the one table whose key each can be. */
    public void acceptUnseen(Collection<Table> tables, List<Key> unmatched, RowKeys keys) throws IOException {
        Map<List<String>, List<Table>> byColumns = new HashMap<>();
        for (Key key : unmatched) {
            List<Table> fitting = byColumns.computeIfAbsent(
                    key.columns(),
                    names -> tables.stream()
                            .filter(table -> !keys.columnsNamed(names, table).isEmpty())
                            .toList());
            if (fitting.size() == 1) {
                printer.print(RowState.unseen(
                        fitting.get(0), keys.columnsNamed(key.columns(), fitting.get(0)), key.values()));
            }
        }
    }

    /** Says what could not be told, and returns whether there was any row. */
    public boolean finish(Report report) {
        if (unknown > 0) {
            report.incomplete("the trail can't tell whether " + Printable.count(unknown, "row") + " existed"
                    + (unknown > 1 ? "; the first is " : ": ") + firstUnknown);
        }
        if (undecoded > 0) {
            report.incomplete(Printable.count(undecoded, "row") + " with a value that would not decode");
        }
        return rows > 0;
    }
}

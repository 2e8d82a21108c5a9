package io.ggtrail.cli.export;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.TableCache;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.CsvRows;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table as CSV, or a file for each table in a folder. */
public final class CsvExport implements Export {
    /** The columns around a table's own, and the lines that a change becomes. */
    public interface Layout {
        List<String> leadingColumns();

        /** What stands for NULL; null is an empty cell. */
        @Nullable
        String nullCell();

        void render(ChangeView change, Csv csv, CsvRows rows, Times times, Omissions omissions);
    }

    /** Where a table's lines go. */
    public interface Destination {
        /** {@code version} counts from 1, and goes up when the table's columns change. */
        OutputStream of(String table, int version);
    }

    private static final int LONGEST_FILE_STEM = 200;

    private final Layout layout;
    private final Csv.Style style;
    private final ZoneId zone;
    private final Destination destination;
    private final TableCache<List<String>> columnNames;
    private final TableCache<List<@Nullable Column>> columns;
    private final Map<String, List<List<String>>> headings = new HashMap<>();
    private final Map<Table, OutputStream> streams = new WeakHashMap<>();

    /** {@code allColumns} has, for some tables, the columns of all their definitions together. */
    public CsvExport(
            Layout layout,
            Csv.Style style,
            ZoneId zone,
            Destination destination,
            Map<String, List<String>> allColumns) {
        this.columnNames = new TableCache<>(table -> allColumns.getOrDefault(
                table.name(), table.columns().stream().map(Column::name).toList()));
        this.columns = new TableCache<>(table -> columnNames.get(table).stream()
                .<@Nullable Column>map(name -> table.column('"' + name + '"'))
                .collect(Collectors.toList()));
        this.layout = layout;
        this.style = style;
        this.zone = zone;
        this.destination = destination;
    }

    /** A folder if the path names one, or doesn't end in {@code .csv}; else the one stream. */
    public static Destination to(@Nullable Path path, OutputFiles files, Supplier<OutputStream> stream) {
        return isFolder(path) ? folder(requireNonNull(path), files) : oneTable(stream.get());
    }

    public static boolean isFolder(@Nullable Path path) {
        return path != null
                && (Files.isDirectory(path)
                        || !path.toString().toLowerCase(Locale.ROOT).endsWith(".csv"));
    }

    private static Destination oneTable(OutputStream out) {
        List<String> first = new ArrayList<>();
        return (table, version) -> {
            if (first.isEmpty()) {
                first.add(table);
            }
            if (!first.get(0).equals(table) || version > 1) {
                throw new TrailException("one CSV holds one table, and the selection has "
                        + (version > 1 ? "two definitions of " : first.get(0) + " and ") + table
                        + "; narrow it with --table, or write a file for each with --output DIR");
            }
            return out;
        };
    }

    /** A table's name comes from the trail, so only its harmless characters reach the file's. */
    private static Destination folder(Path folder, OutputFiles files) {
        OutputFiles.createFolder(folder);
        Map<String, Path> paths = new HashMap<>();
        Set<String> taken = new HashSet<>();
        return (table, version) -> files.stream(paths.computeIfAbsent(version + table, absent -> {
            String stem = table.substring(0, Math.min(table.length(), LONGEST_FILE_STEM))
                    .replaceAll("[^\\w$#.]|^\\.", "_");
            String name = stem;
            for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
                name = stem + "-" + number;
            }
            return folder.resolve(name + ".csv");
        }));
    }

    @Override
    public Renderer renderer(OutputStream buffer, Omissions omissions) {
        Csv csv = new Csv(buffer, style);
        CsvRows rows = new CsvRows(csv, layout.nullCell(), omissions, columns::get);
        Times times = new Times(zone);
        return change -> {
            if (change.operation() == Operation.DDL) {
                omissions.add(Omission.DDL_LEFT_OUT, change, null);
            } else if (!change.table().isDefined()) {
                omissions.add(Omission.UNDEFINED, change, change.table().whyUndefined());
            } else if (omissions.check(change)) {
                layout.render(change, csv, rows, times, omissions);
                csv.flush();
            }
        };
    }

    @Override
    public boolean isCommittedOnly() {
        return true;
    }

    @Override
    public void write(Rendered changes, int count) throws IOException {
        for (int index = 0; index < count; index++) {
            Table table = changes.table(index);
            OutputStream out = streams.get(table);
            if (out == null) {
                out = destination.of(table.name(), version(table));
                streams.put(table, out);
            }
            changes.copy(index, index + 1, out);
        }
    }

    /** Writes the heading of a version that is new. */
    private int version(Table table) throws IOException {
        List<String> heading = new ArrayList<>(layout.leadingColumns());
        heading.addAll(columnNames.get(table));
        List<List<String>> known = headings.computeIfAbsent(table.name(), absent -> new ArrayList<>());
        if (!known.contains(heading)) {
            known.add(heading);
            new Csv(destination.of(table.name(), known.size()), style)
                    .line(heading)
                    .flush();
        }
        return known.indexOf(heading) + 1;
    }
}

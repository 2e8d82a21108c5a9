package io.ggtrail.cli.replica;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.LongTable;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A target of which there is only an export of one table. */
public final class ExportTarget implements Target {
    private final InputFiles files;
    private final Path path;
    private final TableMap map;
    private final boolean postgres;
    private final @Nullable ZoneId zone;
    private final ExportRows rows = new ExportRows();

    public ExportTarget(InputFiles files, Path path, TableMap map, boolean postgres, @Nullable ZoneId zone) {
        this.files = files;
        this.path = path;
        this.map = map;
        this.postgres = postgres;
        this.zone = zone;
    }

    @Override
    public TargetTable tableFor(Table source, List<Column> key, @Nullable String stated) throws Incomparable {
        try (LongTable export = LongTable.open(
                files,
                path,
                cells ->
                        key.stream().allMatch(column -> !placesOf(column, cells).isEmpty()))) {
            if (export == null) {
                throw new TrailException(path + " has no header that names the key of " + source + ": "
                        + key.stream().map(Column::name).collect(joining(", "))
                        + ". Export the table with a row on each line, under its columns' names");
            }

            Map<ColumnPair, Integer> places = new LinkedHashMap<>();
            for (Column column : source.columns()) {
                List<Integer> own = placesOf(column, export.header());
                if (own.size() > 1) {
                    throw new TrailException(path + " has " + own.size() + " columns named " + column);
                }
                own.forEach(place -> places.put(
                        new ColumnPair(
                                column,
                                TargetColumn.like(column, spelled(column.name())),
                                new ExportColumn(column, export.isPadded()),
                                zone),
                        place));
            }
            TableMap.Name name = map.targetOf(source.name(), stated);
            TableMap.Name own =
                    new TableMap.Name(name.schema() == null ? null : spelled(name.schema()), spelled(name.table()));
            ExportTable table = new ExportTable(source, key, own, List.copyOf(places.keySet()), rows);
            table.load(
                    export, places.values().stream().mapToInt(Integer::intValue).toArray());
            return table;
        }
    }

    /** Under its own spelling, or else under any. */
    private static List<Integer> placesOf(Column column, List<String> header) {
        boolean exact = header.contains(column.name());
        return IntStream.range(0, header.size())
                .filter(place -> exact
                        ? header.get(place).equals(column.name())
                        : Grid.fold(header.get(place)).equals(Grid.fold(column.name())))
                .boxed()
                .toList();
    }

    /** A name that Oracle folded to capitals, PostgreSQL would have folded to small letters. */
    private String spelled(String name) {
        return postgres && name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
    }

    @Override
    public boolean isPostgres() {
        return postgres;
    }

    @Override
    public void close() {
        rows.close();
    }
}

package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.format.Csn;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The CSN at which each table was loaded onto the target. */
public final class Instantiation {
    public static final Instantiation NONE = new Instantiation(null, Map.of());

    private static final String ONE_CSN = "(?i)[\\d,]+|0x\\p{XDigit}+|(0x)?\\p{XDigit}+([:/]\\p{XDigit}+)+";
    private static final List<String> HEADINGS =
            List.of("SOURCE_OBJECT_OWNER", "SOURCE_OBJECT_NAME", "INSTANTIATION_SCN");

    private final @Nullable String forAll;

    private final Map<String, String> byTable;

    private Instantiation(@Nullable String forAll, Map<String, String> byTable) {
        this.forAll = forAll;

        this.byTable = byTable;
    }

    /** One CSN, or the path of an export of DBA_APPLY_INSTANTIATED_OBJECTS. */
    public static Instantiation of(String typed, InputFiles files) {
        if (typed.strip().matches(ONE_CSN) && !Files.exists(Path.of(typed))) {
            return new Instantiation(Csn.parse(typed), Map.of());
        }
        List<TextFile> sheets = files.read(Path.of(typed));
        TextFile first = sheets.get(0);
        Map<TextFile, Grid> tables = Grid.findInEach(
                sheets, cells -> cells.stream().map(Grid::fold).toList().containsAll(HEADINGS), files::note);
        String whole = TextFile.unquote(first.text());
        if (sheets.size() == 1 && whole.matches(ONE_CSN)) {
            return new Instantiation(Csn.parse(whole), Map.of());
        }
        if (tables.isEmpty()) {
            throw new TrailException(first.name() + " needs the columns " + String.join(", ", HEADINGS));
        }
        Map<String, String> byTable = new HashMap<>();
        tables.forEach((file, grid) -> add(file, grid, byTable));
        if (byTable.isEmpty()) {
            throw new TrailException(first.name() + " holds no instantiation CSN");
        }
        return new Instantiation(null, byTable);
    }

    private static void add(TextFile file, Grid grid, Map<String, String> byTable) {
        grid.requireNoRowAbove(file);
        List<String> header = grid.header().cells().stream().map(Grid::fold).toList();
        for (Grid.Line row : grid.rows()) {
            List<String> cells = HEADINGS.stream()
                    .map(name -> row.cells().get(header.indexOf(name)).strip())
                    .toList();
            String flaw = row.flaw() != null ? row.flaw() : whyUnusable(cells);
            if (flaw != null) {
                throw file.error(row.number(), flaw);
            }
            if (Spreadsheets.isNull(cells.get(2))) {
                continue;
            }
            String csn = csn(file, row, cells.get(2));
            String earlier = byTable.put(name(cells), csn);
            if (earlier != null && Csn.compare(earlier, csn) != 0) {
                throw file.error(
                        row.number(),
                        name(cells) + " has two CSNs, " + earlier + " and " + csn
                                + "; export the rows of one source database");
            }
        }
    }

    private static @Nullable String whyUnusable(List<String> cells) {
        for (String cell : cells) {
            if (Undecodable.isIn(cell)) {
                return Undecodable.why(cell);
            }
        }
        boolean nameless = cells.get(0).isEmpty() || cells.get(1).isEmpty();
        return nameless && !Spreadsheets.isNull(cells.get(2))
                ? "the CSN " + cells.get(2) + " lacks its table's owner or name"
                : Spreadsheets.whyRuined(cells.get(2));
    }

    private static String csn(TextFile file, Grid.Line row, String cell) {
        try {
            return Spreadsheets.csn(cell);
        } catch (TrailException unreadable) {
            throw file.error(row.number(), String.valueOf(unreadable.getMessage()));
        }
    }

    private static String name(List<String> ownerAndTable) {
        return (ownerAndTable.get(0) + "." + ownerAndTable.get(1)).toUpperCase(Locale.ROOT);
    }

    /** Whether one CSN holds for every table. */
    public boolean isForAllTables() {
        return forAll != null;
    }

    /** Whether there are CSNs for tables, and none for this one. */
    public boolean lacks(String table) {
        return !byTable.isEmpty() && of(table) == null;
    }

    private @Nullable String of(@Nullable String table) {
        List<String> parts = table == null || byTable.isEmpty() ? List.of() : TableName.parts(table);
        return parts.size() < 2 ? forAll : byTable.get(name(parts.subList(parts.size() - 2, parts.size())));
    }

    /** The table's instantiation CSN if {@code csn} is at or below it, so that the load held the change; else null. */
    public @Nullable String covering(@Nullable String table, @Nullable String csn) {
        String loaded = of(table);
        return loaded != null && csn != null && Csn.compareTyped(csn, loaded) <= 0 ? loaded : null;
    }
}

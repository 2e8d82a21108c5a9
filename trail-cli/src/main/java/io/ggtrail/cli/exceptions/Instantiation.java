package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.format.Csn;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.TableName;
import java.io.InputStream;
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

    private static final List<String> HEADINGS =
            List.of("SOURCE_OBJECT_OWNER", "SOURCE_OBJECT_NAME", "INSTANTIATION_SCN");

    private final @Nullable String forAll;

    private final Map<String, String> byTable;

    private Instantiation(@Nullable String forAll, Map<String, String> byTable) {
        this.forAll = forAll;

        this.byTable = byTable;
    }

    /** One CSN, or the path of an export of DBA_APPLY_INSTANTIATED_OBJECTS. */
    public static Instantiation of(String typed, InputStream standardInput) {
        if (typed.matches("[\\d,]+|\\p{XDigit}+([:/]\\p{XDigit}+)+") && !Files.exists(Path.of(typed))) {
            return new Instantiation(Csn.parse(typed), Map.of());
        }
        TextFile file = TextFile.read(Path.of(typed), standardInput);
        Grid grid =
                Grid.find(file, cells -> cells.stream().map(Grid::fold).toList().containsAll(HEADINGS));
        if (grid == null && file.text().strip().matches("\\d+")) {
            return new Instantiation(file.text().strip(), Map.of());
        }
        if (grid == null) {
            throw new TrailException(file.name() + " needs the columns " + String.join(", ", HEADINGS));
        }
        List<String> header = grid.header().stream().map(Grid::fold).toList();
        Map<String, String> byTable = new HashMap<>();
        for (Grid.Line row : grid.rows()) {
            List<String> cells = HEADINGS.stream()
                    .map(name -> row.cells().get(header.indexOf(name)).strip())
                    .toList();
            String flaw = row.flaw() != null ? row.flaw() : Spreadsheets.whyRuined(cells.get(2));
            String csn = requireNonNullElse(Spreadsheets.wholeNumber(cells.get(2)), "");
            if (flaw != null || (csn.isEmpty() && !Spreadsheets.isNull(cells.get(2)))) {
                throw file.error(row.number(), requireNonNullElse(flaw, "'" + cells.get(2) + "' is not a CSN"));
            }
            String earlier = csn.isEmpty() ? null : byTable.put(name(cells), csn);
            if (earlier != null && !earlier.equals(csn)) {
                throw file.error(
                        row.number(),
                        name(cells) + " has two CSNs, " + earlier + " and " + csn
                                + "; export the rows of one source database");
            }
        }
        if (byTable.isEmpty()) {
            throw new TrailException(file.name() + " holds no instantiation CSN");
        }
        return new Instantiation(null, byTable);
    }

    private static String name(List<String> ownerAndTable) {
        return (ownerAndTable.get(0) + "." + ownerAndTable.get(1)).toUpperCase(Locale.ROOT);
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

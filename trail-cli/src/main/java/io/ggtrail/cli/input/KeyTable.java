package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keys in a table under their columns' names. */
final class KeyTable {
    private final TextFile file;
    private final Grid grid;
    private final KeysFile.Columns known;
    private final Consumer<String> notes;

    /** Only a lone name without a rule under it could as well be one of a list of values. */
    private final boolean headerLooksLikeValue;

    KeyTable(TextFile file, Grid grid, KeysFile.Columns known, Consumer<String> notes) {
        this.file = file;
        this.grid = grid;
        this.known = known;
        this.notes = notes;
        this.headerLooksLikeValue = !grid.ruled() && grid.header().filled() == 1;
    }

    static @Nullable Grid find(TextFile file, KeysFile.Columns known) {
        return Grid.find(file, cells -> {
            List<String> names = names(cells);
            names.removeIf(String::isEmpty);
            return names.stream().allMatch(KeyTable::isLikeNames)
                    && names.stream().anyMatch(known::isColumn);
        });
    }

    static boolean isLikeNames(String line) {
        int digits = 0;
        for (int at = 0; at < line.length() && digits < 4; at++) {
            digits = Character.isDigit(line.charAt(at)) ? digits + 1 : 0;
        }
        return digits < 4 && line.indexOf('=') < 0 && !line.isEmpty() && !Character.isDigit(line.charAt(0));
    }

    private static List<String> names(List<String> header) {
        List<String> names = new ArrayList<>(header);
        names.replaceAll(name -> name.replace('\u00a0', ' ').strip().replace(' ', '_'));
        return names;
    }

    /** An empty cell leaves its column out of that key, so that one sheet can serve several tables. */
    void addTo(KeyList keys) {
        passTitle();
        List<String> header = names(grid.header().cells());
        header.replaceAll(this::unlessRemarks);
        for (String name : header) {
            if (!name.isEmpty() && header.indexOf(name) != header.lastIndexOf(name)) {
                throw file.error(
                        grid.header().number(), "the header has " + name + " twice; put all its keys in one column");
            }
        }
        for (Grid.Line row : rows()) {
            if (row.flaw() != null) {
                throw file.error(row.number(), row.flaw());
            }
            if (row.mayBeSeveral()) {
                throw file.error(row.number(), "the next line may be the rest of this row, or another; export CSV");
            }
            List<String> columns = new ArrayList<>(header.size());
            List<String> cells = new ArrayList<>(header.size());
            for (int index = 0; index < header.size(); index++) {
                if (!row.cells().get(index).isEmpty() && !header.get(index).isEmpty()) {
                    columns.add(header.get(index));
                    cells.add(row.cells().get(index));
                }
            }
            if (columns.isEmpty()) {
                throw file.error(row.number(), "this row has no value under any column of the trail");
            }
            keys.add(row.number(), columns, cells);
        }
        if (keys.all().isEmpty()) {
            throw new TrailException(file.title() + " holds a header and no keys");
        }
    }

    private void passTitle() {
        grid.requireNoRowAbove(file);
        for (Grid.Line line : grid.above()) {
            if (KeyLines.namesAColumn(line.text(), known) || (headerLooksLikeValue && !isTitle(line.text()))) {
                throw file.error(
                        line.number(),
                        "'" + line.text() + "' may be a key, or a title above the header '"
                                + grid.header().text() + "' on "
                                + file.place(grid.header().number())
                                + "; start the file with the name of the keys' column");
            }
        }
        if (!grid.above().isEmpty()) {
            notes.accept(file.message(grid.header().number(), "this is the header, and what is above it a title"));
        }
    }

    /** A title differs in kind from the values: words above numbers, or a phrase above single words or an empty line. */
    private boolean isTitle(String text) {
        if (KeyLines.isPhrase(text)) {
            long lastAbove = grid.above().get(grid.above().size() - 1).number();
            return lastAbove + 1 < grid.header().number()
                    || grid.rows().stream().noneMatch(row -> KeyLines.isPhrase(row.text()));
        }
        return isLikeNames(text) && !grid.rows().isEmpty() && areAllNumbers();
    }

    private boolean areAllNumbers() {
        return grid.rows().stream().allMatch(row -> row.text().chars().allMatch(next -> next >= '+' && next <= '9'));
    }

    /** Among words, a line that repeats a lone heading may be a value, and a key too many loses nothing. */
    private List<Grid.Line> rows() {
        if (!headerLooksLikeValue
                || grid.repeatedHeaders().isEmpty()
                || (!grid.rows().isEmpty() && areAllNumbers())) {
            return grid.rows();
        }
        Grid.Line repeat = grid.repeatedHeaders().get(0);
        notes.accept(
                file.message(repeat.number(), "'" + repeat.text() + "' repeats the header, and is taken as a key"));
        List<Grid.Line> rows = new ArrayList<>(grid.rows());
        rows.add(repeat);
        return rows;
    }

    /** A sheet may have columns of its own. One that looks like a misspelt column is refused. */
    private String unlessRemarks(String name) {
        if (name.isEmpty() || known.isColumn(name)) {
            return name;
        }
        boolean near = known.isNearColumn(name);
        if (near && Undecodable.isIn(name)) {
            throw file.error(grid.header().number(), Undecodable.why(name));
        }
        if (near) {
            throw file.error(grid.header().number(), "no table has a column " + name + known.nearest(name));
        }
        notes.accept(file.title() + ": no table has a column " + Undecodable.legible(name)
                + ", so it is not part of the keys");
        return "";
    }
}

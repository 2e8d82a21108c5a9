package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.scan.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of keys: {@code A=1|B=x} on each line, a table under its columns' names, or bare values. */
public final class KeysFile {
    private static final int MAX_KEYS = 5_000_000;

    /** How many lines of title may stand above the keys. */
    private static final int MAX_TITLE_LINES = 10;

    private final TextFile file;
    private final Columns known;
    private final Consumer<String> notes;

    /** What the trail's definitions say of a name. Asking may read the trail. */
    public interface Columns {
        boolean isColumn(String name);

        /** Whether a name that is no column is so near one that it may be a slip. */
        boolean isNearColumn(String name);
    }

    public KeysFile(TextFile file, Columns known, Consumer<String> notes) {
        this.file = file;
        this.known = known;
        this.notes = notes;
    }

    public List<Key> read() {
        List<String> lines = file.lines();
        if (lines.size() > MAX_KEYS) {
            throw new TrailException(
                    file.name() + " has more than " + MAX_KEYS + " lines, the limit for a file of keys");
        }
        List<String> top = new ArrayList<>();
        for (int index = 0; index < lines.size() && top.size() <= MAX_TITLE_LINES; index++) {
            if (!lines.get(index).isBlank()) {
                top.add(TextFile.unquote(lines.get(index)));
            }
        }
        if (top.isEmpty()) {
            throw new TrailException(file.name() + " holds no keys");
        }
        boolean pairs = isPair(top.get(top.size() - 1));
        Grid grid = mayHaveHeader(top) ? Grid.find(file, this::isHeader) : null;
        return grid != null ? fromTable(grid) : fromLines(lines, pairs);
    }

    private static boolean isPair(String line) {
        Key key = Key.parse(line);
        return !key.columns().isEmpty() && !line.endsWith("==");
    }

    /** Spares most files of bare values the search for a column of that name. */
    private static boolean mayHaveHeader(List<String> top) {
        for (String line : top) {
            if (isLikeNames(line)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLikeNames(String line) {
        int digits = 0;
        for (int at = 0; at < line.length() && digits < 4; at++) {
            digits = Character.isDigit(line.charAt(at)) ? digits + 1 : 0;
        }
        return digits < 4 && line.indexOf('=') < 0 && !line.isEmpty() && !Character.isDigit(line.charAt(0));
    }

    private boolean isHeader(List<String> cells) {
        List<String> names = names(cells);
        names.removeIf(String::isEmpty);
        return names.stream().allMatch(KeysFile::isLikeNames) && names.stream().anyMatch(known::isColumn);
    }

    private static List<String> names(List<String> header) {
        List<String> names = new ArrayList<>(header);
        names.replaceAll(name -> name.strip().replace(' ', '_'));
        return names;
    }

    /** An empty cell leaves its column out of that key, so that one sheet can serve several tables. */
    private List<Key> fromTable(Grid grid) {
        List<String> header = names(grid.header());
        header.replaceAll(this::unlessRemarks);
        List<Key> keys = new ArrayList<>();
        for (Grid.Line row : grid.rows()) {
            if (row.flaw() != null) {
                throw file.error(row.number(), row.flaw());
            }
            List<String> columns = new ArrayList<>(header.size());
            List<@Nullable String> values = new ArrayList<>(header.size());
            for (int index = 0; index < header.size(); index++) {
                if (!row.cells().get(index).isEmpty() && !header.get(index).isEmpty()) {
                    columns.add(header.get(index));
                    values.add(Key.value(row.cells().get(index)));
                }
            }
            if (!columns.isEmpty()) {
                add(keys, new Key(columns, values, null), row.number());
            }
        }
        if (keys.isEmpty()) {
            throw new TrailException(file.name() + " holds a header and no keys");
        }
        return keys;
    }

    /** A sheet may have columns of its own. One that looks like a misspelt column stays, and is refused later. */
    private String unlessRemarks(String name) {
        if (name.isEmpty() || known.isColumn(name) || known.isNearColumn(name)) {
            return name;
        }
        notes.accept(file.name() + ": no table has a column " + name + ", so it is not part of the keys");
        return "";
    }

    private List<Key> fromLines(List<String> lines, boolean pairs) {
        List<Key> keys = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = TextFile.unquote(lines.get(index));
            if (line.isEmpty()) {
                continue;
            }
            Key key = pairs ? Key.parse(line) : Key.bare(line);
            if (!pairs && keys.isEmpty() && isLikeNames(line) && line.matches("[\\w\"$#]+([,;\t|][\\w\"$#]+)+")) {
                throw file.error(index + 1L, "'" + line + "' looks like a header, and no table has those columns");
            }
            if (!pairs || !key.columns().isEmpty()) {
                add(keys, key, index + 1L);
            } else if (!keys.isEmpty()) {
                throw file.error(index + 1L, "expected NAME=value as on the other lines, found '" + line + "'");
            }
        }
        return keys;
    }

    private void add(List<Key> keys, Key key, long line) {
        for (String value : key.values()) {
            String ruined = value == null ? null : Spreadsheets.whyRuined(value);
            if (ruined != null) {
                throw file.error(line, ruined);
            }
        }
        // A million lines would each bring their own copy of the names.
        List<String> previous =
                keys.isEmpty() ? List.of() : keys.get(keys.size() - 1).columns();
        keys.add(previous.equals(key.columns()) ? new Key(previous, key.values(), null) : key);
    }
}

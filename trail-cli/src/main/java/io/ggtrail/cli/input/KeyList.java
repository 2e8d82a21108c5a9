package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.scan.Key;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys of one file, with each value checked as it is added. */
final class KeyList {
    private final TextFile file;
    private final List<Key> keys = new ArrayList<>();

    KeyList(TextFile file) {
        this.file = file;
    }

    /** {@code cells} are the values as the file spells them. */
    void add(long line, List<String> columns, List<String> cells) {
        List<@Nullable String> values = new ArrayList<>(cells.size());
        for (String cell : cells) {
            values.add(value(line, cell));
        }
        // A million lines would each bring their own copy of the names.
        List<String> previous =
                keys.isEmpty() ? List.of() : keys.get(keys.size() - 1).columns();
        keys.add(new Key(previous.equals(columns) ? previous : columns, values, null));
    }

    private @Nullable String value(long line, String cell) {
        String flaw = Undecodable.isIn(cell) ? Undecodable.why(cell) : Spreadsheets.whyRuined(cell);
        if (flaw != null) {
            throw file.error(line, flaw);
        }
        if (cell.length() > 1 && cell.startsWith("'") && cell.endsWith("'")) {
            return cell.substring(1, cell.length() - 1).replace("''", "'");
        }
        try {
            return Key.value(cell);
        } catch (TrailException marker) {
            throw file.error(line, String.valueOf(marker.getMessage()));
        }
    }

    List<Key> all() {
        return keys;
    }
}

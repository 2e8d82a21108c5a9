package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.scan.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A file of keys: {@code A=1|B=x} on each line, a table under its columns' names, or bare values. Each line is a key,
 * a header or what a SQL client prints around a result; or else a note or an error names it.
 */
public final class KeysFile {
    private static final int MAX_KEYS = 5_000_000;

    /** What the trail's definitions say of a name. Asking may read the trail. */
    public interface Columns {
        boolean isColumn(String name);

        /** Whether a heading that is no column is so near one that it may be a slip. */
        boolean isNearColumn(String name);

        /** The same for a word that may as well be a value, and so has to be nearer. */
        boolean isMisspeltColumn(String word);

        /** The end of a message, with the columns nearest to the name. */
        String nearest(String name);
    }

    private KeysFile() {}

    public static List<Key> read(List<TextFile> sheets, Columns known, Consumer<String> notes) {
        List<Key> keys = new ArrayList<>();
        for (TextFile sheet : sheets) {
            keys.addAll(read(sheet, sheets.size() > 1, known, notes));
        }
        if (keys.isEmpty()) {
            throw new TrailException(sheets.get(0).name() + " holds no keys");
        }
        return keys;
    }

    private static List<Key> read(TextFile file, boolean oneOfSeveral, Columns known, Consumer<String> notes) {
        List<String> lines = file.lines();
        if (lines.size() > MAX_KEYS) {
            throw new TrailException(
                    file.name() + " has more than " + MAX_KEYS + " lines, the limit for a file of keys");
        }
        KeyList keys = new KeyList(file);
        KeyLines plain = new KeyLines(file, lines, known, notes);
        Grid grid = plain.mayHaveHeader() ? KeyTable.find(file, known) : null;
        if (grid != null) {
            new KeyTable(file, grid, known, notes).addTo(keys);
        } else if (oneOfSeveral && plain.isProse()) {
            notes.accept(file.title() + " has no column's name above its text, and was not read");
        } else {
            plain.addTo(keys, oneOfSeveral);
        }
        noteRowCount(file, lines, keys.all().size(), notes);
        return keys.all();
    }

    /** A NULL is an empty line in a spool, and a copy from a terminal may lack its first rows. */
    private static void noteRowCount(TextFile file, List<String> lines, int keys, Consumer<String> notes) {
        long stated = 0;
        int last = -1;
        for (int index = 0; index < lines.size(); index++) {
            long count = Chatter.rowCount(lines.get(index));
            if (count >= 0) {
                stated += count;
                last = index;
            }
        }
        if (last >= 0 && stated != keys) {
            notes.accept(
                    file.message(last + 1L, "the footer counts " + stated + " rows, and the keys read are " + keys));
        }
    }
}

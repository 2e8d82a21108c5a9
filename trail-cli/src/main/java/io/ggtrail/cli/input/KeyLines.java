package io.ggtrail.cli.input;

import io.ggtrail.format.scan.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keys without a header: {@code A=1|B=x} on each line, or a bare value on each. */
final class KeyLines {
    /** How many lines tell the form, and so how many a title may have. */
    private static final int TOP_LINES = 11;

    private final TextFile file;
    private final List<String> lines;
    private final KeysFile.Columns known;
    private final Consumer<String> notes;

    /** The indexes of the first lines that hold something. */
    private final List<Integer> top = new ArrayList<>();

    KeyLines(TextFile file, List<String> lines, KeysFile.Columns known, Consumer<String> notes) {
        this.file = file;
        this.lines = lines;
        this.known = known;
        this.notes = notes;
        for (int index = 0; index < lines.size() && top.size() < TOP_LINES; index++) {
            if (!content(index).isEmpty()) {
                top.add(index);
            }
        }
    }

    /** A comma at the end is that of a list in SQL, or of an empty cell beside the key. */
    private String content(int index) {
        String line = lines.get(index).strip();
        return Chatter.is(line)
                ? ""
                : TextFile.unquote(line.endsWith(",") ? line.substring(0, line.length() - 1) : line);
    }

    /** Spares most files of bare values the search for a column of that name. */
    boolean mayHaveHeader() {
        for (int index : top) {
            if (KeyTable.isLikeNames(content(index))) {
                return true;
            }
        }
        return false;
    }

    /** Whether it starts as a sheet of notes does, or the query that a SQL client saves beside its result. */
    boolean isProse() {
        long phrases =
                top.stream().map(this::content).filter(KeyLines::isPhrase).count();
        return !arePairs()
                && 2 * phrases > top.size()
                && !Character.isDigit(content(top.get(0)).charAt(0));
    }

    static boolean isPhrase(String text) {
        return text.indexOf(' ') > 0 || text.endsWith(":");
    }

    /** Whether the line is {@code NAME=value} for a column. Base64 ends in equals signs, and is not. */
    static boolean namesAColumn(String line, KeysFile.Columns known) {
        return isPair(line) && known.isColumn(Key.parse(line).columns().get(0));
    }

    private static boolean isPair(String line) {
        int equals = line.indexOf('=');
        return equals > 0
                && !"==".startsWith(line.substring(equals))
                && !Key.parse(line).columns().isEmpty();
    }

    private boolean arePairs() {
        int pairs = 0;
        for (int index : top) {
            pairs += isPair(content(index)) ? 1 : 0;
        }
        return 2 * pairs > top.size()
                || (pairs > 0 && top.stream().anyMatch(index -> namesAColumn(content(index), known)));
    }

    void addTo(KeyList keys, boolean oneOfSeveral) {
        if (top.isEmpty()) {
            return;
        }
        boolean pairs = arePairs();
        TextFile.Sheet sheet = file.sheet();
        if (!pairs) {
            refuseUnknownHeader();
        }
        if (sheet != null && (sheet.width() > 1 || (oneOfSeveral && !pairs))) {
            throw file.error(top.get(0) + 1L, "expected a header with the name of a column of the trail");
        }
        for (int index = 0; index < lines.size(); index++) {
            String line = content(index);
            if (line.isEmpty()) {
                continue;
            }
            if (sheet != null
                    && index > 0
                    && sheet.rowOfLine().get(index).equals(sheet.rowOfLine().get(index - 1))
                    && !lines.get(index - 1).isEmpty()) {
                throw file.error(index + 1L, "a cell of several lines needs its column's name above it");
            }
            if (pairs) {
                addPair(keys, index + 1L, line);
            } else if (namesAColumn(line, known)) {
                throw file.error(index + 1L, "expected a bare value as on the other lines, found '" + line + "'");
            } else {
                keys.add(index + 1L, List.of(), List.of(line));
            }
        }
    }

    /** Read as a value, a misspelt header would send the other values to another column than was meant. */
    private void refuseUnknownHeader() {
        for (int index : top) {
            String line = content(index);
            if (KeyTable.isLikeNames(line) && isLikeHeader(index, line)) {
                throw file.error(
                        index + 1L,
                        Undecodable.isIn(line)
                                ? Undecodable.why(line)
                                : "'" + line + "' looks like a header, and no table has such a column"
                                        + known.nearest(line) + ". If it is a key, put its column's name above it");
            }
            if (!isPhrase(line)) {
                return;
            }
        }
    }

    private boolean isLikeHeader(int index, String line) {
        return line.matches("[\\w\"$#]+([,;\t|][\\w\"$#]+)+")
                || (index + 1 < lines.size() && AlignedTable.isRule(lines.get(index + 1)))
                || Patterns.SEPARATOR.splitAsStream(line).anyMatch(known::isMisspeltColumn);
    }

    private void addPair(KeyList keys, long number, String line) {
        List<String> cells = new ArrayList<>(2);
        Key key = Key.parse(line, cell -> {
            cells.add(cell);
            return cell;
        });
        if (key.columns().isEmpty() && keys.all().isEmpty() && isTitle(line)) {
            notes.accept(file.message(number, "'" + Undecodable.legible(line) + "' is taken as a title"));
        } else if (Undecodable.isIn(line)) {
            throw file.error(number, Undecodable.why(line));
        } else if (key.columns().isEmpty() || isMalformed(cells)) {
            throw file.error(number, "expected NAME=value, or several joined by |, and found '" + line + "'");
        } else {
            keys.add(number, key.columns(), cells);
        }
    }

    /** A title is a phrase that doesn't start as a key does, or the heading of an exported column of keys. */
    private boolean isTitle(String line) {
        String word = Patterns.END_OF_NAME.split(line, 2)[0];
        return Grid.fold(line).equals("KEY_VALUES")
                || (isPhrase(line)
                        && line.indexOf('=') < 0
                        && !known.isColumn(word)
                        && !known.isMisspeltColumn(word)
                        && !Character.isDigit(line.charAt(0)));
    }

    /** Whether a value has swallowed a second equals sign, or the next column. */
    private boolean isMalformed(List<String> cells) {
        for (String cell : cells) {
            if (cell.startsWith("=")) {
                return true;
            }
            if (cell.indexOf('=') >= 0 || cell.indexOf('|') >= 0) {
                for (Matcher name = Patterns.NAME_IN_VALUE.matcher(cell); name.find(); ) {
                    if (known.isColumn(name.group())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static final class Patterns {
        static final Pattern SEPARATOR = Pattern.compile("\"?\\s*[,;\t|]\\s*\"?");
        static final Pattern END_OF_NAME = Pattern.compile("[^\\p{L}\\d_$#]");
        static final Pattern NAME_IN_VALUE = Pattern.compile("(?<=\\|)[\\w$#]+|(?<=[,;\\s])[\\w$#]+(?=\\s*=)");
    }
}

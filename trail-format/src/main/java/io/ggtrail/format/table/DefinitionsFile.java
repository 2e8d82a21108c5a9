package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.TrailException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A DEFGEN file, of versions 2 to 7: the columns for trails that only name their tables. Immutable. */
public final class DefinitionsFile {
    private static final int MAX_BYTES = 32 << 20;
    private static final int REQUIRED_NUMBERS = 18;
    private static final Pattern ENCODING = Pattern.compile("(?i)Defgen version [\\d.]+, Encoding ([\\w-]+)");
    private static final Pattern SETTING =
            Pattern.compile("(?i)(Definition for table|Character set ID:|National character set ID:|Columns:)\\s*(.*)");
    private static final Pattern COLUMN = Pattern.compile("(\"[^\"]*\"|\\S+)\\s+(.*)");

    private final String source;
    private final Map<String, List<ColumnDefinition>> tables = new LinkedHashMap<>();
    private final Map<String, List<ColumnDefinition>> byFoldedName = new HashMap<>();
    private Encodings encodings = Encodings.NONE;
    private int lineNumber;

    private DefinitionsFile(String source) {
        this.source = source;
    }

    public static DefinitionsFile read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return parse(in.readNBytes(MAX_BYTES + 1), path.toString());
        } catch (IOException failure) {
            throw new TrailException("cannot read the definitions file " + path, failure);
        }
    }

    /** Parses a file's bytes; {@code source} names it in messages. */
    public static DefinitionsFile parse(byte[] bytes, String source) {
        if (bytes.length > MAX_BYTES) {
            throw new TrailException(source + " is larger than 32 MB, the limit for a definitions file");
        }
        Matcher stated = ENCODING.matcher(new String(bytes, 0, Math.min(bytes.length, 200), ISO_8859_1));
        Charset charset = stated.find() ? Encodings.charset(stated.group(1)) : UTF_8;
        DefinitionsFile file = new DefinitionsFile(source);
        file.readTables(new String(bytes, charset).lines().iterator());
        if (file.tables.isEmpty()) {
            throw new TrailException(source + " is not a DEFGEN file: it has no 'Definition for table' line");
        }
        return file;
    }

    public Map<String, List<ColumnDefinition>> tables() {
        return Collections.unmodifiableMap(tables);
    }

    public Encodings encodings() {
        return encodings;
    }

    @Nullable
    List<ColumnDefinition> columnsOf(String table) {
        List<ColumnDefinition> exact = tables.get(table);
        return exact != null ? exact : byFoldedName.get(fold(table));
    }

    private static String fold(String table) {
        return table.replace("\"", "").toUpperCase(Locale.ROOT);
    }

    private void readTables(Iterator<String> lines) {
        String table = null;
        int totalColumns = 0;
        for (String line = nextLine(lines); line != null; line = nextLine(lines)) {
            Matcher setting = SETTING.matcher(line);
            if (!setting.matches()) {
                continue;
            }
            String value = setting.group(2);
            switch (setting.group(1).toLowerCase(Locale.ROOT)) {
                case "character set id:" -> encodings = new Encodings(Encodings.idOf(value), encodings.national());
                case "national character set id:" ->
                    encodings = new Encodings(encodings.ordinary(), Encodings.idOf(value));
                case "columns:" -> {
                    if (table == null) {
                        throw error("columns with no 'Definition for table' line before them");
                    }
                    List<ColumnDefinition> columns = readColumns(lines, table, number(value));
                    totalColumns += columns.size();
                    if (totalColumns > Tables.MAX_TOTAL_COLUMNS) {
                        throw error("more than " + Tables.MAX_TOTAL_COLUMNS + " columns in all, which is the limit");
                    }
                    List<ColumnDefinition> earlier = tables.put(table, columns);
                    if (earlier != null && !earlier.equals(columns)) {
                        throw error(table + " is defined twice, differently; keep the definition that fits the trail");
                    }
                    byFoldedName.put(fold(table), columns);
                    table = null;
                }
                default -> table = value;
            }
        }
        if (table != null) {
            throw error("the file ends inside the definition of " + table);
        }
    }

    private List<ColumnDefinition> readColumns(Iterator<String> lines, String table, int count) {
        if (count < 0 || count > Table.MAX_COLUMNS) {
            throw error(table + " has " + count + " columns; the limit is " + Table.MAX_COLUMNS);
        }
        List<ColumnDefinition> columns = new ArrayList<>();
        String line = nextLine(lines);
        for (;
                line != null && !line.equalsIgnoreCase("End of definition") && columns.size() <= count;
                line = nextLine(lines)) {
            columns.add(column(line));
        }
        if (line == null || columns.size() != count) {
            throw error("expected " + count + " columns of " + table + " and 'End of definition', found "
                    + columns.size() + " columns");
        }
        return List.copyOf(columns);
    }

    private ColumnDefinition column(String line) {
        Matcher parts = COLUMN.matcher(line);
        String[] words = parts.matches() ? parts.group(2).split("\\s+", REQUIRED_NUMBERS + 4) : new String[0];
        if (words.length < REQUIRED_NUMBERS) {
            throw error("expected a column's name and at least " + REQUIRED_NUMBERS + " numbers");
        }
        int[] field =
                Arrays.stream(words, 0, REQUIRED_NUMBERS).mapToInt(this::number).toArray();
        int nativeType = words.length > 18 ? number(words[18]) : 0;
        int charset = Encodings.OF_DATABASE;
        if (words.length > 19) {
            charset = words[19].matches("-?\\d+") ? number(words[19]) : Encodings.idOf(words[19]);
            if (charset == Encodings.UNKNOWN && Character.isLetter(words[19].charAt(0))) {
                throw error("unknown character set '" + words[19] + "'");
            }
        }
        int flags = ColumnDefinition.ORDINARY | (field[16] != 0 ? ColumnDefinition.KEY : 0);
        return new ColumnDefinition(
                TableName.unquote(parts.group(1)),
                field[0],
                field[17],
                field[3],
                charset,
                nativeType,
                flags,
                new ColumnDefinition.Lengths(field[7], field[1], field[8], field[9], 0, field[2]),
                field[10],
                field[11]);
    }

    private @Nullable String nextLine(Iterator<String> lines) {
        while (lines.hasNext()) {
            lineNumber++;
            String line = lines.next().strip();
            if (!line.isEmpty() && !line.startsWith("*")) {
                return line;
            }
        }
        return null;
    }

    private int number(String word) {
        try {
            return Integer.parseInt(word);
        } catch (NumberFormatException notANumber) {
            throw error("expected a number, found '" + word + "'");
        }
    }

    private TrailException error(String reason) {
        return new TrailException(source + ", line " + lineNumber + ": " + reason);
    }
}

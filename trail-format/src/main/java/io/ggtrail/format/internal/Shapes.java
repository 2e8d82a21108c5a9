package io.ggtrail.format.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Table definitions as an index keeps them: the names of a table and of its columns, which are its key, and a hash of the rest. */
public final class Shapes {
    private static final String SEPARATOR = "\0";

    private final Map<String, List<Table>> byFile = new HashMap<>();
    private final Map<String, Table> byText = new HashMap<>();

    Shapes() {}

    /** Differs wherever {@link Table#hasSameShape} does. */
    public static String describe(Table table) {
        StringBuilder text = new StringBuilder(table.name());
        long hash = 0;
        for (Column column : table.columns()) {
            ColumnDefinition own = column.definition();
            text.append(SEPARATOR).append(column.isKey() ? '*' : ' ').append(column.name());
            hash = Hashes.add(
                    hash,
                    own.dataType() + " " + own.subType() + " " + own.scale() + " " + own.flags() + " "
                            + own.lengths().external());
        }
        return text + SEPARATOR + hash;
    }

    public static ByteBuffer encode(List<String> described) {
        return ByteBuffer.wrap(String.join(SEPARATOR + SEPARATOR, described).getBytes(UTF_8));
    }

    public static List<String> decode(ByteBuffer shapes) {
        return shapes.hasRemaining()
                ? List.of(UTF_8.decode(shapes.duplicate()).toString().split(SEPARATOR + SEPARATOR, -1))
                : List.of();
    }

    /** Stand-ins that have the names and the keys, and no types. Equal definitions are one object. */
    List<Table> tablesOf(FileSummary file) {
        // A string's hash is compiled long before a buffer's.
        String key = new String(file.shapes().array(), ISO_8859_1);
        List<Table> tables = byFile.get(key);
        if (tables == null) {
            tables = new ArrayList<>();
            for (String described : decode(file.shapes())) {
                tables.add(byText.computeIfAbsent(described, Shapes::standIn));
            }
            byFile.put(key, tables);
        }
        return tables;
    }

    private static Table standIn(String described) {
        String[] parts = described.split(SEPARATOR, -1);
        List<ColumnDefinition> columns = new ArrayList<>();
        for (int index = 1; index < parts.length - 1; index++) {
            ColumnDefinition column = ColumnDefinition.of(parts[index].substring(1), 64, 0, 0, 0);
            columns.add(parts[index].startsWith("*") ? column.asKey() : column);
        }
        return Table.of(parts[0], columns);
    }
}

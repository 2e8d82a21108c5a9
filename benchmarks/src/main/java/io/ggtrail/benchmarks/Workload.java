package io.ggtrail.benchmarks;

import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The tables of a generated trail, and a seeded stream of changes to them. */
final class Workload {
    /** What kind of trail to make. */
    enum Shape {
        /** Four tables: narrow and wide rows; text, integer and composite keys. */
        MIXED,
        /** One table of 500 columns. */
        WIDE,
        /** 5,000 small tables. */
        MANY,
        /** One table whose keys and text are beyond ASCII, with commas and quotes. */
        UNICODE;

        /** The value of a text key. */
        String code(int key) {
            return (this == UNICODE ? "客户" : "CU") + (1_000_000_000L + key * 7919L);
        }
    }

    /** Keys are drawn from this many, so that a key has a handful of changes in 2 GB. */
    static final int KEYS = 1_000_000;

    private static final String[] WORDS =
            "amber basalt cedar delta ember fjord granite harbor indigo juniper krona lagoon meadow nickel orchid prairie"
                    .split(" ", -1);

    private static final String[] UNICODE_WORDS = "größe, \"été\" 東京都 москва 서울 åre ελλάδα plain".split(" ", -1);

    private final Shape shape;
    private final SplittableRandom random;
    private final List<Table> tables = new ArrayList<>();

    Workload(Shape shape, TrailWriter writer, long seed) {
        this.shape = shape;
        random = new SplittableRandom(seed);
        switch (shape) {
            case MIXED -> {
                Table customers = table(
                        writer, "PDB1.SHOP.CUSTOMERS", 6, text("CUST_CODE").asKey());
                Table orders =
                        table(writer, "PDB1.SHOP.ORDERS", 6, number("ORDER_ID").asKey());
                Table lines = table(
                        writer,
                        "PDB1.SHOP.ORDER_LINES",
                        3,
                        number("ORDER_NO").asKey(),
                        ColumnDefinition.of("LINE_NO", 134, 3, 8, 0).asKey());
                tables.addAll(List.of(
                        customers, customers, customers, customers, orders, orders, orders, orders, orders, lines,
                        lines, lines, lines, lines, lines));
                tables.add(table(
                        writer,
                        "PDB1.SHOP.PROFILES",
                        40,
                        ColumnDefinition.of("PROFILE_ID", 134, 3, 8, 0).asKey()));
            }
            case WIDE ->
                tables.add(
                        table(writer, "PDB1.SHOP.WIDE", 499, text("CUST_CODE").asKey()));
            case UNICODE ->
                tables.add(table(
                        writer, "PDB1.SHOP.CUSTOMERS", 6, text("CUST_CODE").asKey()));
            case MANY -> {
                for (int index = 0; index < 5000; index++) {
                    tables.add(table(
                            writer, "PDB1.SHOP.T" + index, 6, text("CUST_CODE").asKey()));
                }
            }
        }
    }

    private static Table table(TrailWriter writer, String name, int others, ColumnDefinition... key) {
        List<ColumnDefinition> columns = new ArrayList<>(List.of(key));
        for (int index = 0; index < others; index++) {
            columns.add(
                    switch (index % 4) {
                        case 0 -> text("NAME_" + index);
                        case 1 -> ColumnDefinition.of("PRICE_" + index, 134, 3, 8, 2);
                        case 2 -> ColumnDefinition.of("SEEN_" + index, 192, 0, 19, 0);
                        default -> number("COUNT_" + index);
                    });
        }
        return writer.table(name, columns.toArray(new ColumnDefinition[0]));
    }

    private static ColumnDefinition text(String name) {
        return ColumnDefinition.of(name, 64, 0, 100, 0);
    }

    private static ColumnDefinition number(String name) {
        return ColumnDefinition.of(name, 64, 2, 50, 0);
    }

    /** The value of an integer key. */
    static String id(int key) {
        return Long.toString(1_000_000_007L + key * 8999L);
    }

    static String lineNumber(int key) {
        return Integer.toString(1 + key % 4);
    }

    /** Three in ten are inserts, six compact updates and one a delete. */
    Edit next() {
        Table table = tables.get(random.nextInt(tables.size()));
        Map<String, @Nullable String> row = new HashMap<>();
        table.columns().forEach(column -> row.put(column.name(), value(column)));
        int kind = random.nextInt(10);
        if (kind < 4) {
            return kind < 3
                    ? new Edit(RecordType.INSERT, table, null, row, new byte[0])
                    : new Edit(RecordType.DELETE, table, row, null, new byte[0]);
        }
        Map<String, @Nullable String> after = new HashMap<>();
        table.keyColumns().forEach(column -> after.put(column.name(), row.get(column.name())));
        Column changed = table.columns()
                .get(random.nextInt(table.keyColumns().size(), table.columns().size()));
        after.put(changed.name(), value(changed));
        return new Edit(RecordType.UNIFIED_UPDATE, table, row, after, new byte[0]);
    }

    private @Nullable String value(Column column) {
        if (column.isKey()) {
            int key = random.nextInt(KEYS);
            return column.name().equals("LINE_NO")
                    ? lineNumber(key)
                    : column.kind() == Column.Kind.TEXT ? shape.code(key) : id(key);
        }
        if (random.nextInt(20) == 0) {
            return null;
        }
        return switch (column.kind()) {
            case TEXT -> word() + " " + word() + " " + word();
            case DATE_TIME ->
                "2026-" + random.nextInt(10, 13) + "-" + random.nextInt(10, 29) + " " + random.nextInt(10, 24) + ":"
                        + random.nextInt(10, 60) + ":00";
            case SIGNED_INTEGER -> random.nextInt(100_000) + "." + random.nextInt(10, 100);
            default -> Integer.toString(random.nextInt(100_000));
        };
    }

    private String word() {
        String[] words = shape == Shape.UNICODE ? UNICODE_WORDS : WORDS;
        return words[random.nextInt(words.length)];
    }
}

package io.ggtrail.testdata.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Random rows, from so few keys and values that they meet again and again. */
final class Values {
    private static final List<String> WORDS =
            List.of("oak", "elm", "it's", "R&D", "größe", "東京😀", "two  spaces", "a\nb", "mahogany and teak");

    private final Random random;
    private long identities;

    Values(Random random) {
        this.random = random;
    }

    SourceRow row(SourceTable table) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        table.columns.forEach(column -> values.put(column, of(column)));
        return new SourceRow(++identities, table, values);
    }

    @Nullable
    String of(String column) {
        boolean absent = random.nextInt(6) == 0;
        return switch (column) {
            case "ID" -> Integer.toString(1 + random.nextInt(12));
            case "ORDER_ID" -> Integer.toString(1 + random.nextInt(3));
            case "LINE_NO" -> Integer.toString(1 + random.nextInt(4));
            case "GATE" -> random.nextBoolean() ? "north" : "süd";
            case "PLATE" -> absent ? null : "X" + random.nextInt(2);
            case "EMAIL" -> absent ? null : "user" + random.nextInt(60) + "@example.com";
            case "BALANCE" -> absent ? null : random.nextInt(900) + "." + (10 + random.nextInt(90));
            case "SEEN" ->
                absent ? null : "2026-03-" + (10 + random.nextInt(19)) + " 12:30:" + (10 + random.nextInt(50));
            case "NOTES" -> absent ? null : word().repeat(random.nextInt(40) == 0 ? 1400 : 1);
            default -> absent ? null : word();
        };
    }

    private String word() {
        return WORDS.get(random.nextInt(WORDS.size()));
    }
}

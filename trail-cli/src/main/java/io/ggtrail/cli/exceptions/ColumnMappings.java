package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.format.table.TableName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Signs in a report that the target's rows are not the source's, column for column. SQL from the trail would then be wrong. */
final class ColumnMappings {

    private static final Pattern MAP = Pattern.compile("(?i)\\bMAP\\s+([^\\s,;]+)\\s*,\\s*TARGET\\b([^;]*+)");

    private static final Pattern SETS_A_COLUMN = Pattern.compile("COLMAP\\s*\\([^=]*+=");

    private static final Pattern KEY_COLUMNS =
            Pattern.compile("(?i)key ?columns ?for ?target ?table ?(\\S+): ?([^.]+)\\.");
    private static final Pattern IN_STATEMENT =
            Pattern.compile("(?i)\\((\"[^()]++)\\) ?VALUES|(\"[^\"]++\") ?= ?:[ab]\\d");

    private final Map<String, TableName> withColmap = new HashMap<>();
    private final Map<String, String> keysByTarget = new HashMap<>();

    /** The names of the target's columns in any statement that the text quotes, with commas between them. */
    static String columnsIn(String text) {
        return IN_STATEMENT
                .matcher(text)
                .results()
                .map(found -> requireNonNullElse(found.group(1), found.group(2)))
                .collect(joining(","));
    }

    /** Takes the parameters that a report repeats, and OGG-06510. */
    void read(LogEntry entry) {
        String text = entry.text().replace(String.valueOf(Phrase.FOLD), "");
        if (text.toUpperCase(Locale.ROOT).contains("COLMAP")) {
            MAP.matcher(text.replaceAll("(?m)--.*$", ""))
                    .results()
                    .filter(map -> setsAColumn(map.group(2).toUpperCase(Locale.ROOT)))
                    .forEach(map -> withColmap.computeIfAbsent(map.group(1), TableName::pattern));
        }
        if (entry.head().contains("06510")) {
            KEY_COLUMNS
                    .matcher(Phrase.unwrap(text))
                    .results()
                    .forEach(found -> keysByTarget.put(found.group(1), found.group(2)));
        }
    }

    /** The column map of an exceptions table doesn't count. */
    private static boolean setsAColumn(String options) {
        return !options.contains("EXCEPTIONSONLY")
                && SETS_A_COLUMN
                        .matcher(StringUtils.substringBefore(options, "MAPEXCEPTION"))
                        .find();
    }

    /** Adds what was read about a failure's tables to its facts. */
    void addTo(Map<Field, String> facts) {
        String source = facts.get(Field.TABLE);
        String target = facts.get(Field.TARGET);
        if (withColmap.values().stream()
                .anyMatch(tables -> source == null || tables.matches(source) || tables.matchesInAnyContainer(source))) {
            facts.put(Field.COLMAP, "yes");
        }
        keysByTarget.forEach((table, columns) -> {
            if (target != null && TableName.agree(table, target)) {
                facts.merge(Field.TARGET_COLUMNS, columns, (known, more) -> known + "," + more);
            }
        });
    }
}

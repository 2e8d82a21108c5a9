package io.ggtrail.format.analysis;

import io.ggtrail.format.analysis.DdlStatement.Impact;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells which of some tables a truncate or a DDL statement concerns, and how. DDL names no container. */
final class TableEvents {
    private final Set<String> tables;
    private final Map<String, List<String>> byLastPart;
    private final Map<String, List<String>> allByLastPart;

    /** {@code allTables} are those of the whole trail, which tell whether several containers have a table. */
    TableEvents(Set<String> tables, Collection<String> allTables) {
        this.tables = tables;
        this.byLastPart = byLastPart(tables);
        this.allByLastPart = byLastPart(allTables);
    }

    /** The tables that have had a definition in what was read of the trail. */
    static Set<String> tablesOf(Trail trail) {
        Map<String, Set<String>> tables = trail.tables().columnNames();
        tables.values().removeIf(Set::isEmpty);
        return tables.keySet();
    }

    private static Map<String, List<String>> byLastPart(Collection<String> names) {
        return names.stream().collect(Collectors.groupingBy(TableEvents::lastPart));
    }

    private static String lastPart(String name) {
        List<String> parts = TableName.parts(name);
        return parts.get(parts.size() - 1).toUpperCase(Locale.ROOT);
    }

    /** By table, what a change without a row does. Tables that it leaves alone are left out. */
    Map<String, Impact> of(Change change) {
        String object = change.table().name();
        Map<String, Impact> impacts = new HashMap<>();
        if (change.operation() == Operation.TRUNCATE) {
            if (!change.table().hasName()) {
                tables.forEach(table -> impacts.put(table, Impact.MAY_CHANGE_ROWS));
            } else if (tables.contains(object)) {
                impacts.put(object, Impact.EMPTIES);
            }
            return impacts;
        }
        DdlStatement statement = new DdlStatement(change.ddl());
        Impact impact = statement.impact();
        if (impact == Impact.NONE) {
            return impacts;
        }
        Impact onOthers = impact == Impact.RESHAPES ? impact : Impact.MAY_CHANGE_ROWS;
        if (statement.reachesUnnamedTables()) {
            tables.forEach(table -> impacts.put(table, onOthers));
        }
        for (String word : statement.namesBeside(object)) {
            byLastPart.getOrDefault(word, List.of()).forEach(table -> impacts.put(table, onOthers));
        }
        for (String table : byLastPart.getOrDefault(lastPart(object), List.of())) {
            if (TableName.agree(table, object)) {
                impacts.put(table, table.equals(onlyTableNamed(object)) ? impact : onOthers);
            }
        }
        return impacts;
    }

    /** The table that a DDL record's object must be; null if the trail has none, or one in several containers. */
    @Nullable
    String onlyTableNamed(String object) {
        List<String> parts = TableName.parts(object);
        List<String> named = new ArrayList<>();
        for (String table : allByLastPart.getOrDefault(lastPart(object), List.of())) {
            List<String> own = TableName.parts(table);
            if (own.equals(parts)
                    || (TableName.container(table) != null
                            && own.subList(1, own.size()).equals(parts))) {
                named.add(table);
            }
        }
        return named.size() == 1 ? named.get(0) : null;
    }
}

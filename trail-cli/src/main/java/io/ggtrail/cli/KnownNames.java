package io.ggtrail.cli;

import io.ggtrail.cli.input.KeysFile;
import io.ggtrail.cli.input.Misspelling;
import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks typed names against a trail's definitions, which are spread through its files. */
final class KnownNames implements KeysFile.Columns {
    private final Trail trail;
    private boolean allRead;
    private boolean startOnly;

    /** A file of keys may ask about one name on each of a million lines. */
    private final Map<String, Boolean> asked = new HashMap<>();

    /** Reads as much of the trail as each question takes. */
    KnownNames(Trail trail) {
        this.trail = trail;
    }

    /** Takes the definitions at the start of the trail for all that it has. */
    static KnownNames atStartOf(Trail trail) {
        KnownNames names = new KnownNames(trail);
        names.startOnly = true;
        return names;
    }

    /** For a trail that a scan has read to its end. */
    static KnownNames afterReading(Trail trail) {
        KnownNames names = new KnownNames(trail);
        names.allRead = true;
        return names;
    }

    /** Whether it has said of any name that it is no column. */
    boolean hasDenied() {
        return asked.containsValue(false);
    }

    boolean wasWrongToDeny() {
        Collection<Set<String>> tables = trail.tables().columnNames().values();
        return asked.entrySet().stream().anyMatch(name -> !name.getValue() && anyHas(tables, List.of(name.getKey())));
    }

    @Override
    public boolean isColumn(String name) {
        Boolean known = asked.get(name);
        if (known == null) {
            BooleanSupplier found = () -> anyHas(trail.tables().columnNames().values(), List.of(name));
            readUntil(found);
            known = found.getAsBoolean();
            asked.put(name, known);
        }
        return known;
    }

    @Override
    public boolean isNearColumn(String name) {
        return columns().stream().anyMatch(column -> Suggestions.isSlipFor(name, column));
    }

    @Override
    public boolean isMisspeltColumn(String word) {
        return !isColumn(word) && columns().stream().anyMatch(column -> Misspelling.of(column, word));
    }

    @Override
    public String nearest(String name) {
        return Suggestions.nearest(name, columns());
    }

    private List<String> columns() {
        return trail.tables().columnNames().values().stream()
                .flatMap(Set::stream)
                .distinct()
                .toList();
    }

    /**
     * After a scan, refuses a selection that could not have matched whatever the trail held: its empty answer would pass
     * for a finding. {@code wholeTrail} says whether that scan has met every definition.
     */
    void requireSense(Selection selection, boolean wholeTrail) {
        String error = nonsense(selection, wholeTrail);
        if (error != null) {
            throw new TrailException(error);
        }
    }

    /** The same for a scan that goes on: what it asks for may yet come, so the reason is returned. */
    @Nullable
    String nonsense(Selection selection, boolean wholeTrail) {
        allRead = wholeTrail;
        readUntil(() -> unknownName(selection) == null);
        String unknown = unknownName(selection);
        return unknown != null ? unknown : selection.misfit();
    }

    private @Nullable String unknownName(Selection selection) {
        if (selection.tablePatterns().isEmpty() && selection.columnLists().isEmpty()) {
            return null;
        }
        Map<String, Set<String>> tables = trail.tables().columnNames();
        for (TableName pattern : selection.tablePatterns()) {
            if (tables.keySet().stream().noneMatch(pattern::matches)) {
                return "no table in the trail matches '" + pattern + "'"
                        + Suggestions.nearest(pattern.toString(), tables.keySet());
            }
        }
        tables.keySet().removeIf(table -> !selection.selects(table));
        for (List<String> names : selection.columnLists()) {
            if (!anyHas(tables.values(), names) && tables.values().stream().anyMatch(columns -> !columns.isEmpty())) {
                return unknownColumns(selection, names, tables.values());
            }
        }
        return null;
    }

    private static String unknownColumns(Selection selection, List<String> names, Collection<Set<String>> tables) {
        String scope = selection.tablePatterns().isEmpty() ? "no table in the trail has " : "no selected table has ";
        for (String name : names) {
            if (!anyHas(tables, List.of(name))) {
                return scope + "a column " + name
                        + Suggestions.nearest(
                                name, tables.stream().flatMap(Set::stream).toList());
            }
        }
        return scope + "all of the columns " + String.join(", ", names);
    }

    private static boolean anyHas(Collection<Set<String>> tables, List<String> names) {
        for (Set<String> columns : tables) {
            boolean all = true;
            for (int index = 0; all && index < names.size(); index++) {
                String name = names.get(index);
                all = columns.contains(name.replace("\"", ""))
                        || columns.stream().anyMatch(name::equalsIgnoreCase);
            }
            if (all) {
                return true;
            }
        }
        return false;
    }

    private void readUntil(BooleanSupplier enough) {
        if (allRead || enough.getAsBoolean()) {
            return;
        }
        // Most tables are defined near the start, and one thread finds those before several have started.
        try (ChangeCursor start = new ChangeCursor(trail, TrailListener.SILENT)) {
            for (int changes = 0; changes < 200 && start.next(); changes++) {
                start.definition();
            }
        }
        allRead = startOnly
                || (!enough.getAsBoolean()
                        && new TrailScan(trail, problem -> {}).run(() -> new Batch() {
                            @Override
                            public Predicate<PlainChange> sieve(Table table) {
                                return PlainChange.ANY;
                            }

                            @Override
                            public Interest interest() {
                                return Interest.NOTHING;
                            }

                            @Override
                            public void add(ChangeCursor change) {
                                change.definition();
                            }

                            @Override
                            public long weight() {
                                return 0;
                            }

                            @Override
                            public boolean deliver() {
                                return !enough.getAsBoolean();
                            }
                        }));
    }
}

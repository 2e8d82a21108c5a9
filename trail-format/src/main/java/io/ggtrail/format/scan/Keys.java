package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Any number of keys, matched at a cost that doesn't grow with their number. A change matches by its new values and by
 * its old ones. Threads may share it.
 */
public final class Keys {
    /** A group of keys, and its columns in one table. */
    private static final class Lookup {
        final KeyGroup group;
        final Column[] columns;

        /** How many more changes to look at for zones. Threads race for it, which only costs a look or two. */
        int samplesLeft = 1000;

        Lookup(KeyGroup group, Column[] columns) {
            this.group = group;
            this.columns = columns;
        }
    }

    private final List<KeyGroup> groups = new ArrayList<>();
    private final Map<String, List<KeyGroup>> groupsByTable = new HashMap<>();
    private final PerTable<Lookup[]> lookups = new PerTable<>(this::lookupsFor);

    private volatile boolean triedAnyTable;

    public Keys(Iterable<Key> keys) {
        Map<List<Object>, KeyGroup> byShape = new HashMap<>();
        KeyGroup group = null;
        for (Key key : keys) {
            if (group == null
                    || !group.columnNames.equals(key.columns())
                    || !Objects.equals(group.table, key.table())) {
                group = byShape.computeIfAbsent(Arrays.asList(key.columns(), key.table()), shape -> newGroup(key));
            }
            // The group's list of names stands in for a million equal ones.
            group.keys.add(new Key(group.columnNames, key.values(), group.table));
        }
        groups.forEach(KeyGroup::index);
    }

    private KeyGroup newGroup(Key key) {
        KeyGroup group = new KeyGroup(key.columns(), key.table());
        groups.add(group);
        groupsByTable
                .computeIfAbsent(requireNonNullElse(key.table(), ""), table -> new ArrayList<>())
                .add(group);
        return group;
    }

    private Lookup[] lookupsFor(Table table) {
        List<KeyGroup> candidates = new ArrayList<>(groupsByTable.getOrDefault("", List.of()));
        candidates.addAll(groupsByTable.getOrDefault(table.name(), List.of()));
        triedAnyTable = true;
        List<Lookup> found = new ArrayList<>();
        for (KeyGroup group : candidates) {
            List<Column> columns = new ArrayList<>(group.columnNames.isEmpty() ? table.keyColumns() : List.of());
            for (String name : group.columnNames) {
                Column column = table.column(name);
                if (column != null) {
                    columns.add(column);
                }
            }
            if (columns.size() == Math.max(1, group.columnNames.size())) {
                List<Column.Kind> kinds = new ArrayList<>();
                columns.forEach(column -> kinds.add(column.kind()));
                group.triedOn.putIfAbsent(kinds, columns);
                found.add(new Lookup(group, columns.toArray(new Column[0])));
            }
        }
        return found.toArray(new Lookup[0]);
    }

    public Verdict test(ChangeCursor change) {
        Table table = change.definition();
        if (!table.isDefined()) {
            boolean concerned =
                    groupsByTable.containsKey("") || groupsByTable.containsKey(table.name()) || !table.hasName();
            return concerned && change.operation().hasRow() ? Verdict.UNKNOWN : Verdict.NO;
        }
        Lookup[] applicable = lookups.get(table);
        if (applicable.length == 0 || !change.operation().hasRow()) {
            return Verdict.NO;
        }
        if (!change.aimAtImages()) {
            return Verdict.UNKNOWN;
        }
        Verdict verdict = Verdict.NO;
        for (Lookup lookup : applicable) {
            verdict = verdict.or(test(change, lookup));
            if (lookup.samplesLeft > 0) {
                lookup.samplesLeft = lookup.group.zones.sample(change, lookup.columns) ? 0 : lookup.samplesLeft - 1;
            }
        }
        return verdict;
    }

    private static Verdict test(ChangeCursor change, Lookup lookup) {
        Image after = change.uncheckedAfter();
        Image before = change.uncheckedBefore();
        long newKey = 0;
        long oldKey = 0;
        Verdict otherwise = Verdict.NO;
        for (Column column : lookup.columns) {
            int inAfter = after == null ? -1 : after.find(column);
            int inBefore = before == null ? -1 : before.find(column);
            long old = before != null && inBefore >= 0 ? before.fingerprint(column, inBefore) : Fingerprint.UNDECODABLE;
            long current = old;
            if (after != null
                    && inAfter >= 0
                    && (before == null || inBefore < 0 || !after.sameBytes(inAfter, before, inBefore))) {
                current = after.fingerprint(column, inAfter);
                // An old key that doesn't decode may be any key.
                otherwise = inBefore >= 0 && old == Fingerprint.UNDECODABLE ? Verdict.UNKNOWN : otherwise;
            }
            // A column absent from one image is only proven so if that image tiles.
            if (current == Fingerprint.UNDECODABLE || (after != null && inAfter < 0 && change.fault() != null)) {
                return Verdict.UNKNOWN;
            }
            newKey = Fingerprint.combine(newKey, current);
            oldKey = Fingerprint.combine(oldKey, inBefore < 0 ? current : old);
        }
        return lookup.group.mayHold(newKey) || (oldKey != newKey && lookup.group.mayHold(oldKey))
                ? confirm(change, lookup, newKey, oldKey).or(otherwise)
                : otherwise;
    }

    private static Verdict confirm(ChangeCursor change, Lookup lookup, long newKey, long oldKey) {
        if (change.fault() != null) {
            return Verdict.UNKNOWN;
        }
        Column[] columns = lookup.columns;
        Image before = change.before();
        boolean byNew = lookup.group.match(newKey, columns, index -> change.value(columns[index]));
        boolean byOld = before != null
                && change.after() != null
                && lookup.group.match(
                        oldKey,
                        columns,
                        index -> before.has(columns[index])
                                ? before.value(columns[index])
                                : change.value(columns[index]));
        return Verdict.of(byNew || byOld);
    }

    /** After a scan: the keys that matched no change. */
    public List<Key> unmatched() {
        List<Key> unmatched = new ArrayList<>();
        for (KeyGroup group : groups) {
            for (int key = 0; key < group.keys.size(); key++) {
                if (!group.wasMatched(key)) {
                    unmatched.add(group.keys.get(key));
                }
            }
        }
        return unmatched;
    }

    /** The distinct lists of column names that the keys have. */
    public List<List<String>> columnLists() {
        List<List<String>> lists = new ArrayList<>();
        groups.forEach(group -> lists.add(group.columnNames));
        return lists;
    }

    /**
     * After a scan: why some key could not have matched whatever the trail held, or null if each could.
     *
     * @param sawEveryChange whether no other test kept changes of the selected tables from this one
     */
    @Nullable
    String misfit(boolean sawEveryChange) {
        for (KeyGroup group : groups) {
            if (sawEveryChange && triedAnyTable && group.columnNames.isEmpty() && group.triedOn.isEmpty()) {
                return "a key without a column's name needs a table with a one-column key, and no selected change has one; write NAME="
                        + group.keys.get(0);
            }
            for (int key = 0; key < group.keys.size() && !group.triedOn.isEmpty(); key++) {
                String misfit = group.wasMatched(key) ? null : misfit(group.keys.get(key), group);
                if (misfit != null) {
                    return misfit;
                }
            }
        }
        return null;
    }

    private static @Nullable String misfit(Key key, KeyGroup group) {
        String misfit = null;
        for (List<Column> columns : group.triedOn.values()) {
            String here = null;
            for (int index = 0; index < columns.size() && here == null; index++) {
                here = columns.get(index).whyNotAValue(key.values().get(index));
                here = here != null ? here : group.zones.misfit(key, columns, index);
            }
            if (here == null) {
                return null;
            }
            misfit = "in the key " + key + ", " + here;
        }
        return misfit;
    }
}

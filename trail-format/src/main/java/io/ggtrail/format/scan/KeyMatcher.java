package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches one selection's changes against its keys, by their new values and their old ones. Threads may share it. */
final class KeyMatcher {
    /** What a group of keys has met so far. Threads only ever set its marks, and they are read after the scan. */
    private static final class Trial {
        final KeyGroup group;
        final boolean[] matched;

        /** The columns that these keys were tried on, to explain a key that could not be a value of any. */
        final Map<List<Column.Kind>, List<Column>> triedOn = new ConcurrentHashMap<>();

        final ZonesSeen zones = new ZonesSeen();

        Trial(KeyGroup group) {
            this.group = group;
            this.matched = new boolean[group.keys.size()];
        }
    }

    /** A group of keys, and its columns in one table. */
    static final class Lookup {
        private final Trial trial;
        private final KeyGroup group;
        private final List<Column> columns;
        private final Column[] hashed;

        /** How many more changes to look at for zones. Threads race for it, which only costs a look or two. */
        private int samplesLeft;

        private Lookup(Trial trial, List<Column> columns) {
            this.trial = trial;
            this.group = trial.group;
            this.columns = columns;
            this.hashed = columns.toArray(new Column[0]);
            this.samplesLeft = columns.stream().anyMatch(column -> column.kind() == Column.Kind.DATE_TIME) ? 1000 : 0;
        }

        /** Whether no key can be the change's. */
        boolean rulesOut(Outline change) {
            long kept = KeyPrints.kept(change, hashed);
            return samplesLeft <= 0
                    && (kept != Fingerprint.UNDECODABLE
                            ? !group.mayHold(kept)
                            : !mayHold(key(change, false)) && !mayHold(key(change, true)));
        }

        private long key(Outline change, boolean old) {
            return KeyPrints.of(hashed, column -> change.fingerprint(column, old));
        }

        private boolean mayHold(long key) {
            return key == Fingerprint.UNDECODABLE || group.mayHold(key);
        }

        private Verdict test(ChangeCursor change) {
            if (samplesLeft > 0) {
                samplesLeft = trial.zones.sample(change, columns) ? 0 : samplesLeft - 1;
            }
            long kept = KeyPrints.kept(change, hashed);
            if (kept != Fingerprint.UNDECODABLE) {
                return group.mayHold(kept) ? test(change, kept, change::value) : Verdict.NO;
            }
            long newKey = key(change, false);
            return newKey == Fingerprint.UNDECODABLE
                    ? Verdict.UNKNOWN
                    : test(change, newKey, change::value).or(test(change, key(change, true), change::lookupValue));
        }

        private Verdict test(ChangeCursor change, long key, Function<Column, Value> values) {
            if (!mayHold(key)) {
                return Verdict.NO;
            }
            return key == Fingerprint.UNDECODABLE || change.fault() != null
                    ? Verdict.UNKNOWN
                    : Verdict.of(group.match(key, columns, values, trial.matched));
        }
    }

    private final List<Trial> trials = new ArrayList<>();

    /** Those for any table are under the empty name. */
    private final Map<String, List<Trial>> byTable = new HashMap<>();

    private volatile boolean triedAnyTable;

    KeyMatcher(List<KeyGroup> groups) {
        for (KeyGroup group : groups) {
            Trial trial = new Trial(group);
            trials.add(trial);
            byTable.computeIfAbsent(requireNonNullElse(group.table, ""), table -> new ArrayList<>())
                    .add(trial);
        }
    }

    /** The groups whose columns the table has. */
    Lookup[] lookupsFor(Table table) {
        List<Trial> candidates = new ArrayList<>(byTable.getOrDefault("", List.of()));
        candidates.addAll(byTable.getOrDefault(table.name(), List.of()));
        List<Lookup> found = new ArrayList<>();
        for (Trial trial : table.isDefined() ? candidates : List.<Trial>of()) {
            List<Column> columns = Key.columnsIn(trial.group.columnNames, table);
            if (!columns.isEmpty()) {
                List<Column.Kind> kinds = new ArrayList<>();
                columns.forEach(column -> kinds.add(column.kind()));
                trial.triedOn.putIfAbsent(kinds, columns);
                found.add(new Lookup(trial, columns));
            }
        }
        if (table.isDefined()) {
            triedAnyTable = true;
        }
        return found.toArray(new Lookup[0]);
    }

    /** {@code lookups} are those for the change's table. */
    Verdict test(ChangeCursor change, Lookup[] lookups) {
        Table table = change.definition();
        if (!change.operation().hasRow()) {
            return Verdict.NO;
        } else if (!table.isDefined()) {
            return byTable.containsKey("") || byTable.containsKey(table.name()) || !table.hasName()
                    ? Verdict.UNKNOWN
                    : Verdict.NO;
        }
        Verdict verdict = Verdict.NO;
        for (Lookup lookup : lookups) {
            verdict = verdict.or(lookup.test(change));
        }
        return verdict;
    }

    List<Key> unmatched() {
        List<Key> unmatched = new ArrayList<>();
        for (Trial trial : trials) {
            for (int key = 0; key < trial.matched.length; key++) {
                if (!trial.matched[key]) {
                    unmatched.add(trial.group.keys.get(key));
                }
            }
        }
        return unmatched;
    }

    /** The distinct lists of column names that the keys have. */
    List<List<String>> columnLists() {
        List<List<String>> lists = new ArrayList<>();
        trials.forEach(trial -> lists.add(trial.group.columnNames));
        return lists;
    }

    /**
     * After a scan: why some key could not have matched whatever the trail held, or null if each could.
     *
     * @param sawEveryChange whether no other test kept changes of the selected tables from this one
     */
    @Nullable
    String misfit(boolean sawEveryChange) {
        for (Trial trial : trials) {
            KeyGroup group = trial.group;
            if (sawEveryChange && triedAnyTable && group.columnNames.isEmpty() && trial.triedOn.isEmpty()) {
                return "a key without a column's name needs a table with a one-column key, and no selected change has one; write NAME="
                        + group.keys.get(0);
            }
            for (int key = 0; key < group.keys.size() && !trial.triedOn.isEmpty(); key++) {
                String misfit = trial.matched[key] ? null : misfit(group.keys.get(key), trial);
                if (misfit != null) {
                    return misfit;
                }
            }
        }
        return null;
    }

    private static @Nullable String misfit(Key key, Trial trial) {
        String misfit = null;
        for (List<Column> columns : trial.triedOn.values()) {
            String here = null;
            for (int index = 0; index < columns.size() && here == null; index++) {
                here = columns.get(index).whyNotAValue(key.values().get(index));
                here = here != null ? here : trial.zones.misfit(key, columns, index);
            }
            if (here == null) {
                return null;
            }
            misfit = "in the key " + key + ", " + here;
        }
        return misfit;
    }
}

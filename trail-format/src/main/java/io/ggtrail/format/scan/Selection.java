package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which changes to take. Different criteria must all hold, and so must all conditions; repeats of any other criterion
 * are alternatives. Set it up first; then threads may share it.
 */
public final class Selection {
    private final List<TableName> tables = new ArrayList<>();
    private final HeaderTests header = new HeaderTests();
    private final List<Condition> conditions = new ArrayList<>();
    private final List<String> changedColumns = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private final List<KeyGroup> keyGroups = new ArrayList<>();
    private @Nullable KeyMatcher keys;

    private boolean testsHeaders;
    private boolean testsTables;
    private final PerTable<TableTests> tableTests = new PerTable<>(this::testsFor);

    /** For each condition that met a column: why its value is not of that type, or empty once it fitted one. */
    private final Map<Condition, String> misfits = new ConcurrentHashMap<>();

    /**
     * What a selection comes to for one table definition.
     *
     * @param named whether the table's name is selected
     * @param forAnyRow the verdict on every row of the table, or UNKNOWN if it depends on the row
     * @param rowTests the tests that need the row
     * @param sieves each tells without decoding that a row test fails
     * @param lookups the keys that the table can have
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record TableTests(
            Verdict named,
            Verdict forAnyRow,
            List<Function<ChangeCursor, Verdict>> rowTests,
            List<Predicate<PlainChange>> sieves,
            KeyMatcher.Lookup[] lookups) {
        boolean ruleOut(PlainChange change) {
            boolean ruledOut = lookups.length > 0;
            for (int index = 0; ruledOut && index < lookups.length; index++) {
                ruledOut = lookups[index].rulesOut(change);
            }
            for (int index = 0; !ruledOut && index < sieves.size(); index++) {
                ruledOut = sieves.get(index).test(change);
            }
            return ruledOut;
        }
    }

    /** Takes every change until it is narrowed. */
    public Selection() {}

    /** See {@link TableName#pattern}. */
    public Selection table(String pattern) {
        tables.add(TableName.pattern(pattern));
        return testingTables();
    }

    public Selection operation(Operation operation) {
        header.operations.add(operation);
        return testingHeaders();
    }

    public Selection keys(Keys wanted) {
        keyGroups.addAll(wanted.groups);
        keys = new KeyMatcher(keyGroups);
        return testingTables();
    }

    public Selection where(String test) {
        Condition condition = Condition.parse(test);
        conditions.add(condition);
        return testingTables();
    }

    /** Updates that set this column. */
    public Selection changed(String column) {
        changedColumns.add(column);
        return testingTables();
    }

    /** Changes with this text in a value of either image, or in their DDL. */
    public Selection contains(String text) {
        texts.add(text);
        return testingTables();
    }

    public Selection since(Instant time) {
        header.since = TrailTime.of(time);
        return testingHeaders();
    }

    public Selection until(Instant time) {
        header.until = TrailTime.of(time);
        return testingHeaders();
    }

    /** Whether a {@link TrailTime} lies between {@link #since} and {@link #until}. */
    public boolean selectsTime(long time) {
        return time >= header.since && time <= header.until;
    }

    /** Exclusive. */
    public Selection afterCsn(String csn) {
        header.afterCsn(Csn.parse(csn));
        return testingHeaders();
    }

    /** Inclusive. */
    public Selection toCsn(String csn) {
        header.toCsn(Csn.parse(csn));
        return testingHeaders();
    }

    public Selection csn(String csn) {
        header.csn(Csn.parse(csn));
        return testingHeaders();
    }

    /** The transactions with these {@link Outline#transactionId}s. */
    Selection transactions(LongMap ids) {

        header.transactions = ids;
        return testingHeaders();
    }

    public Selection xid(String xid) {
        header.xids.add(xid.strip());
        return testingHeaders();
    }

    public Selection rowid(String rowid) {
        header.rowids.add(rowid.strip());
        return testingHeaders();
    }

    private Selection testingHeaders() {
        testsHeaders = true;
        return this;
    }

    private Selection testingTables() {
        testsTables = true;
        return this;
    }

    /** Cheap tests come first, and the first that fails ends it. */
    public Verdict test(ChangeCursor change) {
        Verdict verdict = testsHeaders ? header.test(change) : Verdict.YES;
        if (!testsTables || verdict == Verdict.NO) {
            return verdict;
        }
        TableTests tests = tableTests.get(change.definition());
        verdict = verdict.and(tests.named);
        for (int index = 0; index < tests.rowTests.size() && verdict != Verdict.NO; index++) {
            verdict = verdict.and(tests.rowTests.get(index).apply(change));
        }
        return keys == null || verdict == Verdict.NO ? verdict : verdict.and(keys.test(change, tests.lookups));
    }

    /** What {@link #test} would say, or {@link Verdict#UNKNOWN} if only that can tell. */
    public Verdict screen(PlainChange change) {
        Verdict verdict = testsHeaders ? header.screen(change) : Verdict.YES;
        if (!testsTables || verdict == Verdict.NO) {
            return verdict;
        }
        TableTests tests = tableTests.get(change.definition());
        return tests.forAnyRow != Verdict.UNKNOWN
                ? verdict.and(tests.forAnyRow)
                : tests.ruleOut(change) ? Verdict.NO : Verdict.UNKNOWN;
    }

    /** Passes the changes of that table that are certainly not selected, and offers {@code taker} those that certainly are. */
    public Predicate<PlainChange> sieve(Table table, Predicate<PlainChange> taker) {
        TableTests tests = tableTests.get(table);
        if (tests.forAnyRow == Verdict.NO) {
            return PlainChange.ANY;
        } else if (testsHeaders) {
            return change -> {
                Verdict verdict = screen(change);
                return verdict == Verdict.NO || (verdict == Verdict.YES && taker.test(change));
            };
        } else if (tests.forAnyRow == Verdict.YES) {
            return taker;
        }
        return tests.lookups.length == 1 && tests.sieves.isEmpty() ? tests.lookups[0]::rulesOut : tests::ruleOut;
    }

    /** What an index must leave to a scan for it. */
    public Interest interest() {
        return new SelectionInterest(this, header, keyGroups);
    }

    private TableTests testsFor(Table table) {
        Verdict named = tables.isEmpty() ? Verdict.YES : table.hasName() ? Verdict.of(isNamed(table)) : Verdict.UNKNOWN;
        List<Function<ChangeCursor, Verdict>> tests = new ArrayList<>();
        List<Predicate<PlainChange>> sieves = new ArrayList<>();
        if (named == Verdict.NO) {
            return new TableTests(named, named, tests, sieves, new KeyMatcher.Lookup[0]);
        }
        for (Condition condition : conditions) {
            Function<ChangeCursor, Verdict> test = conditionTest(condition, table);
            tests.add(onRows(table, test));
            sieves.add(
                    failing(test == null ? null : condition.sieveOn(requireNonNull(table.column(condition.column())))));
        }
        if (!changedColumns.isEmpty()) {
            Function<ChangeCursor, Verdict> test = changedTest(table);
            tests.add(onRows(table, test));
            sieves.add(failing(test == null ? null : change -> change.operation() != Operation.UPDATE));
        }
        if (!texts.isEmpty()) {
            tests.add(new TextSearch(texts, table)::test);
        }
        KeyMatcher.Lookup[] lookups = keys == null ? new KeyMatcher.Lookup[0] : keys.lookupsFor(table);

        Verdict forAnyRow = keys != null && lookups.length == 0
                ? Verdict.NO
                : keys == null && tests.isEmpty() ? named : Verdict.UNKNOWN;
        return new TableTests(named, forAnyRow, tests, sieves, lookups);
    }

    /** Null stands for a test that no row of the table can pass. Any other says nothing of a row that won't decode. */
    private static Predicate<PlainChange> failing(@Nullable Predicate<Outline> fails) {
        return change -> fails == null || (fails.test(change) && change.columnPattern() != 0);
    }

    private static Function<ChangeCursor, Verdict> onRows(Table table, @Nullable Function<ChangeCursor, Verdict> test) {
        if (test == null) {
            return change -> table.isDefined() || !change.operation().hasRow() ? Verdict.NO : Verdict.UNKNOWN;
        }
        return change -> !change.operation().hasRow()
                ? Verdict.NO
                : change.fault() != null ? Verdict.UNKNOWN : test.apply(change);
    }

    private @Nullable Function<ChangeCursor, Verdict> conditionTest(Condition condition, Table table) {
        Column column = table.column(condition.column());
        if (column == null) {
            return null;
        }
        misfits.merge(
                condition,
                requireNonNullElse(column.whyNotAValue(condition.operand()), ""),
                (old, now) -> old.isEmpty() ? old : now);
        return condition.on(column);
    }

    private @Nullable Function<ChangeCursor, Verdict> changedTest(Table table) {
        List<Column> columns = changedColumns.stream()
                .map(table::column)
                .filter(Objects::nonNull)
                .toList();
        return columns.isEmpty()
                ? null
                : change -> {
                    Verdict verdict = Verdict.NO;
                    for (int index = 0; index < columns.size() && change.operation() == Operation.UPDATE; index++) {
                        Column column = columns.get(index);
                        verdict = verdict.or(
                                change.mayBeLob(column) ? Verdict.UNKNOWN : Verdict.of(change.changes(column)));
                    }
                    return verdict;
                };
    }

    /** Whether the table patterns, if there are any, certainly take this table. */
    public boolean selects(Table table) {
        return tableTests.get(table).named == Verdict.YES || (!table.hasName() && selects(table.name()));
    }

    private boolean isNamed(Table table) {
        return table.isDdlObject()
                ? tables.stream().anyMatch(pattern -> pattern.matchesInAnyContainer(table.name()))
                : selects(table.name());
    }

    /** Whether the table patterns, if there are any, take this name. */
    public boolean selects(String tableName) {
        for (TableName pattern : tables) {
            if (pattern.matches(tableName)) {
                return true;
            }
        }
        return tables.isEmpty();
    }

    /** After a scan: the keys that matched no change. */
    public List<Key> unmatchedKeys() {
        return keys == null ? List.of() : keys.unmatched();
    }

    public List<Key> keys() {
        return keyGroups.stream().flatMap(group -> group.keys.stream()).toList();
    }

    public boolean hasKeys() {
        return keys != null;
    }

    public List<TableName> tablePatterns() {
        return List.copyOf(tables);
    }

    /** The lists of columns that some selected table must have for the selection to make sense. */
    public List<List<String>> columnLists() {
        List<List<String>> lists = new ArrayList<>(keys == null ? List.of() : keys.columnLists());
        conditions.forEach(condition -> lists.add(List.of(condition.column())));
        changedColumns.forEach(column -> lists.add(List.of(column)));
        return lists;
    }

    /** After a scan: why a typed value could not have matched any column that it was tried on, or null. */
    public @Nullable String misfit() {
        for (String misfit : misfits.values()) {
            if (!misfit.isEmpty()) {
                return misfit;
            }
        }
        return keys == null
                ? null
                : keys.misfit(!testsHeaders && conditions.isEmpty() && changedColumns.isEmpty() && texts.isEmpty());
    }
}

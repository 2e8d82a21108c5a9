package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which columns identify each table's rows: those that the caller chose, else the flagged ones, else all. Thread-safe. */
public final class RowKeys {
    /**
     * The key of some tables, as a Replicat's KEYCOLS gives it.
     *
     * @param tables which tables
     * @param columns the key's columns in one of them
     */
    public record Choice(TableName tables, Function<Table, List<Column>> columns) {}

    private record KeyColumns(List<Column> columns, List<String> names, boolean chosen) {}

    private final List<Choice> choices;
    private final PerTable<KeyColumns> byTable = new PerTable<>(this::choose);

    /** The first choice that matches a table holds for it. */
    public RowKeys(List<Choice> choices) {
        this.choices = List.copyOf(choices);
    }

    private KeyColumns choose(Table table) {
        Choice choice = choices.stream()
                .filter(each -> table.isDefined() && each.tables.matches(table.name()))
                .findFirst()
                .orElse(null);
        List<Column> columns = choice == null ? table.identifyingColumns() : choice.columns.apply(table);
        return new KeyColumns(columns, columns.stream().map(Column::name).toList(), choice != null);
    }

    public List<Column> columns(Table table) {
        return byTable.get(table).columns;
    }

    /** The columns of a typed key's names, in their order, if they are just those that identify the table's rows; else none. */
    public List<Column> columnsNamed(List<String> names, Table table) {
        List<Column> named = Key.columnsIn(names, table);
        return Set.copyOf(named).equals(Set.copyOf(columns(table))) ? named : List.of();
    }

    List<String> names(Table table) {
        return byTable.get(table).names;
    }

    /** False for a table that may have no key, and so may hold equal rows. */
    public boolean isUnique(Table table) {
        return table.hasRealKey() || byTable.get(table).chosen;
    }

    /** The key after the change, or of the deleted row. Null if the change doesn't carry it. */
    public @Nullable RowKey newKey(ChangeView change) {
        return key(change, change::value);
    }

    /** The key by which the change finds its row. */
    public @Nullable RowKey oldKey(ChangeView change) {
        return key(change, change::lookupValue);
    }

    /** The fingerprint of the old or the new key in its table, for a change that carries it. */
    long print(Change change, boolean old) {
        return KeyPrints.inTable(
                change.table(),
                KeyPrints.of(
                        columns(change.table()).toArray(new Column[0]), column -> change.fingerprint(column, old)));
    }

    /** Whether the change tells which row it touches. */
    boolean isCarriedBy(ChangeView change) {
        return oldKey(change) != null && (!changesKey(change) || newKey(change) != null);
    }

    public boolean changesKey(ChangeView change) {
        List<Column> columns = change.operation() == Operation.UPDATE ? columns(change.table()) : List.of();
        for (int index = 0; index < columns.size(); index++) {
            if (change.differs(columns.get(index))) {
                return true;
            }
        }
        return false;
    }

    /** Without supplemental logging, an update with no before image can have NULL for a key column that has a value. */
    public boolean distrustsKeyOf(ChangeView change) {
        Table table = change.table();
        if (change.operation() != Operation.UPDATE
                || change.before() != null
                || !table.hasRealKey()
                || byTable.get(table).chosen) {
            return false;
        }
        Image after = change.after();
        return after != null && table.keyColumns().stream().anyMatch(after::isNull);
    }

    /** The key with these values, however they are spelled. */
    RowKey key(Table table, Function<Column, @Nullable String> values) {
        KeyColumns key = byTable.get(table);
        List<@Nullable String> canonical = new ArrayList<>(key.columns.size());
        key.columns.forEach(column -> canonical.add(canonical(column, values.apply(column))));
        return new RowKey(table.name(), key.names, canonical);
    }

    static @Nullable String canonical(Column column, @Nullable String text) {
        return text == null ? null : requireNonNullElse(column.canonical(text), text);
    }

    private @Nullable RowKey key(ChangeView change, Function<Column, Value> values) {
        if (!change.operation().hasRow() || !change.table().isDefined()) {
            return null;
        }
        KeyColumns key = byTable.get(change.table());
        List<@Nullable String> canonical = new ArrayList<>(key.columns.size());
        for (Column column : key.columns) {
            Value value = values.apply(column);
            String text = value.text();
            if (!value.isKnown() || (text == null && distrustsKeyOf(change))) {
                return null;
            }
            canonical.add(canonical(column, text));
        }
        return new RowKey(change.table().name(), key.names, canonical);
    }
}

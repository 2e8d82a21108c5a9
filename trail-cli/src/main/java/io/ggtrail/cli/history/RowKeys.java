package io.ggtrail.cli.history;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which columns identify each table's rows: the user's KEYCOLS, else the definition's key, else all. Thread-safe. */
public final class RowKeys {
    private record Choice(String typed, TableName table, List<String> columns) {}

    private record KeyColumns(List<Column> columns, List<String> names, boolean chosen) {}

    private final List<Choice> choices = new ArrayList<>();
    private final PerTable<KeyColumns> byTable = new PerTable<>(this::choose);

    /** Each choice is {@code TABLE=A,B}. */
    public RowKeys(List<String> typedChoices) {
        for (String typed : typedChoices) {
            int equals = typed.indexOf('=');
            if (equals <= 0 || equals == typed.length() - 1) {
                throw new TrailException("--key-columns takes TABLE=A,B, not '" + typed + "'");
            }
            choices.add(new Choice(
                    typed,
                    TableName.pattern(typed.substring(0, equals)),
                    List.of(typed.substring(equals + 1).split(",", -1))));
        }
    }

    /** Refuses a choice for a table that the trail doesn't have, since it would silently do nothing. */
    public void requireTablesAmong(Set<String> tables) {
        for (Choice choice : choices) {
            if (tables.stream().noneMatch(choice.table::matches)) {
                throw new TrailException("--key-columns " + choice.typed + ": no such table in the trail"
                        + Suggestions.nearest(choice.table.toString(), tables));
            }
        }
    }

    private KeyColumns choose(Table table) {
        List<Column> columns = table.identifyingColumns();
        Choice choice = choices.stream()
                .filter(each -> table.isDefined() && each.table.matches(table.name()))
                .findFirst()
                .orElse(null);
        if (choice != null) {
            columns = choice.columns.stream()
                    .map(name -> {
                        Column column = table.column(name.strip());
                        if (column == null) {
                            throw new TrailException("--key-columns " + choice.typed + ": " + table + " has no column "
                                    + name + Suggestions.nearest(name, names(table.columns())));
                        }
                        return column;
                    })
                    .toList();
        }
        return new KeyColumns(columns, names(columns), choice != null);
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    public List<Column> columns(Table table) {
        return byTable.get(table).columns;
    }

    /** Whether the user named this table's key. */
    public boolean isChosen(Table table) {
        return byTable.get(table).chosen;
    }

    /** The key after the change, or of the deleted row. Null if the change doesn't carry it. */
    public @Nullable RowKey newKey(ChangeView change) {
        return key(change, change::value);
    }

    public @Nullable RowKey oldKey(ChangeView change) {
        return key(change, change::lookupValue);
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

    /** Rules out most updates by their key's bytes, without checking their other columns. */
    boolean mayChangeKey(ChangeCursor change) {
        if (change.operation() != Operation.UPDATE || !change.aimAtImages()) {
            return false;
        }
        Image before = change.uncheckedBefore();
        Image after = change.uncheckedAfter();
        List<Column> columns = columns(change.definition());
        for (int index = 0; before != null && after != null && index < columns.size(); index++) {
            int inBefore = before.find(columns.get(index));
            int inAfter = after.find(columns.get(index));
            if (inBefore >= 0 && inAfter >= 0 && !after.sameBytes(inAfter, before, inBefore)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable RowKey key(ChangeView change, Function<Column, Value> values) {
        if (!change.operation().hasRow() || !change.table().isDefined()) {
            return null;
        }
        KeyColumns key = byTable.get(change.table());
        List<@Nullable String> canonical = new ArrayList<>(key.columns.size());
        for (Column column : key.columns) {
            Value value = values.apply(column);
            if (!value.isKnown()) {
                return null;
            }
            String text = value.text();
            canonical.add(text == null ? null : requireNonNullElse(column.canonical(text), text));
        }
        return new RowKey(change.table().name(), key.names, canonical);
    }
}

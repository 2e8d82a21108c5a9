package io.ggtrail.format.table;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A table's name and columns. Equal definitions in a trail's files are usually one object. Immutable. */
public final class Table {
    /** Four times the widest table that Oracle allows. */
    public static final int MAX_COLUMNS = 16_384;

    static final String NO_ROW = "DDL has no row";

    private static final AtomicInteger SERIALS = new AtomicInteger();

    private final int serial = SERIALS.getAndIncrement();
    private final String name;
    private final List<Column> columns;
    private final List<Column> keyColumns;
    private final int leadingKeyColumns;
    private final boolean realKey;
    private final @Nullable String whyUndefined;

    Table(String name, List<Column> columns, @Nullable String whyUndefined) {
        this.name = name;
        this.columns = List.copyOf(columns);
        List<Column> keys = new ArrayList<>(columns);
        keys.removeIf(column -> !column.isKey());
        this.keyColumns = List.copyOf(keys);
        this.leadingKeyColumns = keyColumns.equals(columns.subList(0, keyColumns.size())) ? keyColumns.size() : -1;
        boolean shortColumnLeft = false;
        for (Column column : columns) {
            shortColumnLeft |= !column.isKey() && !column.definition().isLong();
        }
        this.realKey = keys.size() == 1 || (!keys.isEmpty() && shortColumnLeft);
        this.whyUndefined = whyUndefined;
    }

    /** A table that belongs to no trail. Its text is UTF-8. */
    public static Table of(String name, List<ColumnDefinition> definitions) {
        List<Column> columns = new ArrayList<>();
        for (ColumnDefinition definition : definitions) {
            columns.add(new Column(
                    columns.size(),
                    definition,
                    new Encodings(Encodings.UTF8, Encodings.UTF8),
                    null,
                    Tables.Remedies.NONE,
                    false));
        }
        return new Table(name, columns, null);
    }

    /** A table whose columns are not known. */
    public static Table undefined(String name, String reason) {
        return new Table(name, List.of(), reason);
    }

    /** This undefined table, with columns {@code #0}, {@code #1} and so on that show their bytes. */
    public Table withUnnamedColumns(int count) {
        List<Column> unnamed = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            unnamed.add(new Column(
                    index,
                    ColumnDefinition.of("#" + index, Column.NO_DATA_TYPE, 0, 0, 0),
                    Encodings.NONE,
                    null,
                    Tables.Remedies.NONE,
                    false));
        }
        return new Table(name, unnamed, whyUndefined);
    }

    public Table renamed(String newName) {
        return new Table(newName, columns, whyUndefined);
    }

    /** As the trail spells it, with two or three parts. */
    public String name() {
        return name;
    }

    public List<Column> columns() {
        return columns;
    }

    /** Empty if the definition marks no key. */
    public List<Column> keyColumns() {
        return keyColumns;
    }

    /** The columns that identify a row: the key, or every column where the definition marks none. */
    public List<Column> identifyingColumns() {
        return keyColumns.isEmpty() ? columns : keyColumns;
    }

    /**
     * Whether the flagged columns certainly tell rows apart. Where the source has no key, GoldenGate flags every column
     * that could be in one, so several flagged columns prove nothing unless a short column is left over.
     */
    public boolean hasRealKey() {
        return realKey;
    }

    /** Whether it only names what a DDL statement changes, which a trail gives without a container. */
    public boolean isDdlObject() {
        return NO_ROW.equals(whyUndefined);
    }

    /** The column of that name: in any letter case, unless it is in double quotes. */
    public @Nullable Column column(String typed) {
        boolean quoted = typed.length() > 1 && typed.startsWith("\"") && typed.endsWith("\"");
        String wanted = quoted ? typed.substring(1, typed.length() - 1) : typed;
        Column inOtherCase = null;
        for (Column column : columns) {
            if (column.name().equals(wanted) || column.name().equals(typed)) {
                return column;
            }
            if (!quoted && inOtherCase == null && column.name().equalsIgnoreCase(wanted)) {
                inOtherCase = column;
            }
        }
        return inOtherCase;
    }

    /** False if only the table's index is known, and its name is {@code #} and that index. */
    public boolean hasName() {
        return !name.startsWith("#");
    }

    public boolean isDefined() {
        return whyUndefined == null;
    }

    public @Nullable String whyUndefined() {
        return whyUndefined;
    }

    /** Whether a row of one is a row of the other: the same name, and the same columns of the same types. */
    public boolean hasSameShape(Table other) {
        if (other.serial == serial) {
            return true;
        }
        boolean same = name.equals(other.name) && columns.size() == other.columns.size();
        for (int index = 0; same && index < columns.size(); index++) {
            ColumnDefinition mine = columns.get(index).definition();
            ColumnDefinition theirs = other.columns.get(index).definition();
            same = mine.name().equals(theirs.name())
                    && mine.dataType() == theirs.dataType()
                    && mine.subType() == theirs.subType()
                    && mine.scale() == theirs.scale()
                    && mine.flags() == theirs.flags()
                    && mine.lengths().external() == theirs.lengths().external();
        }
        return same;
    }

    /** Whether it starts with the other's columns, under their names and of their types. */
    public boolean extendsColumnsOf(Table earlier) {
        return earlier.columns.size() <= columns.size()
                && earlier.columns.stream().allMatch(old -> {
                    Column own = columns.get(old.index());
                    return own.name().equals(old.name())
                            && own.kind() == old.kind()
                            && own.definition().scale() == old.definition().scale();
                });
    }

    /** How many key columns it has if they are its first; else -1. */
    public int leadingKeyColumns() {
        return leadingKeyColumns;
    }

    /** A small number that no other table in this JVM has. */
    public int serial() {
        return serial;
    }

    @Override
    public String toString() {
        return name;
    }
}

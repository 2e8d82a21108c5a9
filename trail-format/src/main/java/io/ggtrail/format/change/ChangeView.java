package io.ggtrail.format.change;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change to a table: a cursor's current one, or an immutable {@link Change}. */
public sealed interface ChangeView permits Change, ChangeCursor {
    long seqno();

    /** For an update written as two records, the after record's. */
    long rba();

    default Position position() {
        return new Position(seqno(), rba());
    }

    /** Where the before record of an update written as two records is. */
    @Nullable
    Position beforePosition();

    /** Where its first record is. */
    default Position firstPosition() {
        return requireNonNullElse(beforePosition(), position());
    }

    /** Where its last record is: a continuation or a LOB fragment, if it has any. */
    Position lastPosition();

    /** Without a definition, the columns are {@code #0}, {@code #1} and so on. */
    Table table();

    Operation operation();

    int ioType();

    /** The commit time, as a {@link TrailTime}. */
    long time();

    default Instant commitTime() {
        return TrailTime.toInstant(time());
    }

    /** The position in the source's log, which exceptions tables call LOGPOSITION. */
    long auditPos();

    /** The number of the source's log, which exceptions tables call LOGRBA. */
    long auditRba();

    Transaction transaction();

    default @Nullable String csn() {
        return transaction().csn();
    }

    default @Nullable String xid() {
        return transaction().xid();
    }

    /** On a cursor this may read ahead to the transaction's end, once for each transaction. */
    TransactionState state();

    boolean startsTransaction();

    boolean endsTransaction();

    @Nullable
    String rowid();

    Map<String, String> userTokens();

    @Nullable
    Image before();

    @Nullable
    Image after();

    @Nullable
    Lobs lobs();

    /** The statement of a DDL change. */
    @Nullable
    String ddl();

    /** Why the record's data cannot be read, if it can't. There are then no images. */
    @Nullable
    Fault fault();

    /** GGS tokens that do not tile, so that the ROWID and perhaps the CSN are lost. */
    @Nullable
    Fault tokenFault();

    /**
     * The image that gives a column of the row: the after image, else the before image. Null if the change doesn't tell
     * the column's value.
     */
    default @Nullable Image sourceOf(Column column) {
        return mayBeLob(column) ? null : Images.sourceOf(before(), after(), column);
    }

    /** Whether the LOB fragments may hold this column: it is outside the key, and NULL or absent in the after image. */
    default boolean mayBeLob(Column column) {
        Image after = after();
        return lobs() != null && after != null && !column.isKey() && (!after.has(column) || after.isNull(column));
    }

    /** A column of the row after the change, or before it for a delete. */
    default Value value(Column column) {
        Image source = sourceOf(column);
        return source != null ? source.value(column) : mayBeLob(column) ? Value.POSSIBLY_LOB : Value.MISSING;
    }

    /** The same by name, in any letter case. */
    default Value value(String name) {
        Column column = table().column(name);
        if (column == null) {
            throw new TrailException(table().name() + " has no column " + name);
        }
        return value(column);
    }

    /** A column as it was before the change: from the before image, else for a key from the after image. */
    default Value oldValue(Column column) {
        Image before = before();
        if (before != null && before.has(column)) {
            return before.isNull(column) && mayBeLob(column) ? Value.POSSIBLY_LOB : before.value(column);
        }
        return column.isKey() && operation() == Operation.UPDATE ? value(column) : Value.MISSING;
    }

    /** A column of the row that an update or a delete found, as far as the change itself tells. */
    default Value priorValue(Column column) {
        boolean overwritten = operation() == Operation.UPSERT && !column.isKey();
        return overwritten || changes(column) ? oldValue(column) : value(column);
    }

    /** The value by which the row was found: the old one if the change alters the column, else the row's. */
    default Value lookupValue(Column column) {
        return differs(column) ? oldValue(column) : value(column);
    }

    /** Whether both images have the column, with different values. */
    default boolean differs(Column column) {
        Image after = after();
        Image before = before();
        return after != null
                && before != null
                && after.has(column)
                && before.has(column)
                && !after.sameValue(column, before);
    }

    /** Whether an update sets the column: to another value, or to one that the before image can't show is the same. */
    default boolean changes(Column column) {
        Image after = after();
        Image before = before();
        if (operation() != Operation.UPDATE || after == null || !after.has(column) || mayBeLob(column)) {
            return false;
        }
        return (before != null && before.has(column)) ? differs(column) : !column.isKey();
    }

    /** The columns for which {@link #changes} holds. */
    default List<Column> changedColumns() {
        Image after = operation() == Operation.UPDATE ? after() : null;
        List<Column> columns = table().columns();
        List<Column> changed = new ArrayList<>(2);
        for (int index = 0; after != null && index < after.columnCount(); index++) {
            if (after.has(columns.get(index)) && changes(columns.get(index))) {
                changed.add(columns.get(index));
            }
        }
        return changed;
    }

    default boolean changesKey() {
        List<Column> keys = table().keyColumns();
        for (int index = 0; index < keys.size(); index++) {
            if (differs(keys.get(index))) {
                return true;
            }
        }
        return false;
    }

    /** The columns that {@link #sourceOf} has no image for. */
    default List<Column> missing() {
        if (!operation().hasRow()
                || !table().isDefined()
                || (lobs() == null && (isWhole(before()) || isWhole(after())))) {
            return List.of();
        }
        List<Column> missing = new ArrayList<>();
        for (Column column : table().columns()) {
            if (sourceOf(column) == null) {
                missing.add(column);
            }
        }
        return missing;
    }

    private boolean isWhole(@Nullable Image image) {
        return image != null && image.size() == table().columns().size();
    }
}

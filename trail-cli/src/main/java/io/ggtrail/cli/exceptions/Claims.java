package io.ggtrail.cli.exceptions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Csn;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an exception says about its record. Each part may be absent.
 *
 * @param table the source table
 * @param tableMayBeTarget whether that name may be the target's instead
 * @param operation the operation
 * @param key values of key columns
 * @param keyOfTarget whether those names and values are the target's, after COLMAP
 * @param csn the CSN
 * @param xid the XID
 * @param rowid the source's ROWID
 * @param logNumber the header's AuditRBA
 * @param logPosition the header's AuditPos
 * @param commitTime the commit time
 * @param error the error, as 1403 or 1 for those and their synonyms; 0 if none is given
 * @param complaint what the error's message says of the record
 */
public record Claims(
        @Nullable String table,
        boolean tableMayBeTarget,
        @Nullable Operation operation,
        @Nullable Key key,
        boolean keyOfTarget,
        @Nullable String csn,
        @Nullable String xid,
        @Nullable String rowid,
        @Nullable Long logNumber,
        @Nullable Long logPosition,
        @Nullable CommitTime commitTime,
        int error,
        @Nullable Complaint complaint) {

    /** The same, but for the key. */
    public Claims withoutKey() {
        return new Claims(
                table,
                tableMayBeTarget,
                operation,
                null,
                false,
                csn,
                xid,
                rowid,
                logNumber,
                logPosition,
                commitTime,
                error,
                complaint);
    }

    /** Whether a process could not read the record by its definition, which it finds at the first such record. */
    public boolean isAboutDefinition() {
        return error == 0 && (complaint instanceof Complaint.TooLong || complaint instanceof Complaint.UnknownIndex);
    }

    private boolean fitsComplaint(ChangeView change) {
        Stream<Image> images = Stream.of(change.before(), change.after()).filter(Objects::nonNull);
        if (complaint instanceof Complaint.UnknownIndex unknown) {
            return change.fault() != null || images.anyMatch(image -> image.columnCount() > unknown.columns());
        } else if (complaint instanceof Complaint.TooLong tooLong) {
            // A database counts in its own character set, and names its own column.
            Column column = change.table().column(tooLong.column());
            return column == null
                    ? error != 0
                    : images.anyMatch(image -> error == 0
                            ? image.valueLength(column) == tooLong.length()
                            : mayExceed(image.value(column), tooLong.allowed()));
        }
        Column unlogged = complaint instanceof Complaint.KeyMissing missing && missing.column() != null
                ? change.table().column(missing.column())
                : null;
        return unlogged == null || !change.lookupValue(unlogged).isKnown();
    }

    private static boolean mayExceed(Value value, long allowed) {
        return requireNonNullElse(value.text(), "").getBytes(UTF_8).length > allowed;
    }

    /** Whether there is anything to search a trail by. */
    public boolean isSearchable() {
        return key != null
                || csn != null
                || xid != null
                || rowid != null
                || logPosition != null
                || (table != null && commitTime != null && commitTime.precision() == 1);
    }

    /** Whether the error, if it is one of the two, can come from such a change. */
    public boolean errorAllows(Operation actual) {
        return switch (error) {
            case Failure.NO_ROW -> actual == Operation.UPDATE || actual == Operation.DELETE;
            case Failure.DUPLICATE ->
                actual == Operation.INSERT || actual == Operation.UPDATE || actual == Operation.UPSERT;
            default -> true;
        };
    }

    /** Whether a search should offer this change. */
    public boolean admit(ChangeView change) {
        return (operation != null || errorAllows(change.operation()))
                && change.state() != TransactionState.ABANDONED
                && disagreement(change) == null
                && (complaint == null || fitsComplaint(change));
    }

    /** The first claim that the change contradicts, in words; null if there is none. */
    public @Nullable String disagreement(ChangeView change) {
        if (table != null && !allow(change.table())) {
            return differs("table", change.table().name(), table);
        }
        if (operation != null && operation != change.operation() && change.operation() != Operation.UPSERT) {
            return differs("operation", change.operation(), operation);
        }
        String actualCsn = change.csn();
        if (csn != null && actualCsn != null && Csn.compare(actualCsn, csn) != 0) {
            return differs("CSN", actualCsn, csn);
        }
        if (xid != null && change.xid() != null && !xid.equalsIgnoreCase(change.xid())) {
            return differs("XID", change.xid(), xid);
        }
        if (rowid != null && change.rowid() != null && !rowid.equals(change.rowid())) {
            return differs("ROWID", change.rowid(), rowid);
        }
        if (logPosition != null
                && (logPosition != change.auditPos() || (logNumber != null && logNumber != change.auditRba()))) {
            return differs(
                    "source log position",
                    change.auditRba() + "/" + change.auditPos(),
                    (logNumber == null ? "" : logNumber + "/") + logPosition);
        }
        if (commitTime != null && !commitTime.fits(change.commitTime())) {
            return "it was committed at " + change.commitTime() + ", which is " + commitTime + " in no zone";
        }
        // A message's key has the target's column names, which may differ; but then something else must name the table.
        if (key != null
                && table == null
                && change.table().isDefined()
                && !key.columns().isEmpty()
                && columnsOf(key, change.table()).stream().allMatch(Objects::isNull)
                && !(keyOfTarget && ClaimedKey.fitsUnderOtherNames(key, change))) {
            return "its table " + change.table() + " has no column "
                    + key.columns().get(0);
        }
        return key == null || ClaimedKey.fits(this, change, false) || ClaimedKey.fits(this, change, true)
                ? null
                : differs("key", RowText.of(change.table().keyColumns(), change::value), key);
    }

    /** Whether this can be the table that they name. */
    public boolean allow(Table actual) {
        if (table == null || !actual.hasName() || table.equals(actual.name())) {
            return true;
        }
        List<String> parts = TableName.parts(table);
        return TableName.agree(tableMayBeTarget ? '"' + parts.get(parts.size() - 1) + '"' : table, actual.name());
    }

    /** The table's column for each of a key's values, with null where it has none. */
    public static List<@Nullable Column> columnsOf(Key key, Table table) {
        List<@Nullable Column> columns = new ArrayList<>();
        key.columns().forEach(name -> columns.add(table.column(name)));
        if (key.columns().isEmpty()) {
            columns.add(table.keyColumns().size() == 1 ? table.keyColumns().get(0) : null);
        }
        return columns;
    }

    private static String differs(String what, @Nullable Object actual, Object claimed) {
        return "its " + what + " is " + actual + ", not " + claimed;
    }
}

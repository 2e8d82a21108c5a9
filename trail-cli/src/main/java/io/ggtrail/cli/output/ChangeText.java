package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change in full, for people. */
public final class ChangeText {
    private ChangeText() {}

    public static String of(Row row, Times times) {
        Change change = row.change();
        StringBuilder text = new StringBuilder();
        heading(change, times).forEach(line -> text.append(Printable.of(line)).append('\n'));
        if (change.before() != null || change.after() != null) {
            text.append('\n').append(columns(row));
        }
        List<String> notes = notes(row);
        if (!notes.isEmpty()) {
            text.append('\n');
        }
        for (String note : notes) {
            text.append(Printable.of(note)).append('\n');
        }
        return text.toString();
    }

    /** What it is, and its transaction. These, the cells and the notes are not yet escaped. */
    public static List<String> heading(Change change, Times times) {
        return List.of(change + " (" + String.join("; ", traits(change)) + ")", transactionLine(change, times));
    }

    /** One column of the row: its value, the old one if that differs, and where the value comes from. */
    public record Cells(boolean changed, String name, String value, String was, String from) {}

    public static Cells cells(Row row, Column column) {
        boolean changed = row.change().changes(column);
        return new Cells(
                changed,
                column.name() + (column.isKey() ? " (key)" : ""),
                RowText.of(row.value(column)),
                changed ? RowText.of(row.change().oldValue(column)) : "",
                row.lastSeen().containsKey(column)
                        ? "last seen at " + row.origin(column)
                        : requireNonNullElse(row.origin(column), ""));
    }

    private static List<String> traits(Change change) {
        List<String> traits = new ArrayList<>();
        Image after = change.after();
        if (change.operation() == Operation.UPDATE && after != null) {
            boolean compact = false;
            for (Column column : change.table().columns()) {
                compact |= !after.has(column);
            }
            if (change.changesKey()) {
                traits.add("changes the key");
            }
            traits.add(change.before() == null ? "no before image" : compact ? "compact" : "full images");
        }
        if (change.beforePosition() != null) {
            traits.add("before record at " + change.beforePosition());
        }
        traits.add((change.startsTransaction()
                        ? (change.endsTransaction() ? "only" : "first")
                        : (change.endsTransaction() ? "last" : "middle"))
                + " record of its transaction");
        return traits;
    }

    private static String transactionLine(Change change, Times times) {
        String when = times.readable(change.time());
        String line = switch (change.state()) {
            case COMMITTED -> "committed " + when;
            case ABANDONED ->
                "abandoned (a restart or an abort cut its transaction off, so it was never applied) " + when;
            case OPEN -> "open (the trail ends inside its transaction) " + when;
            case UNKNOWN ->
                "state unknown (the end of its transaction is not in the trail, or transactions interleave) " + when;
        };
        return line
                + (change.csn() == null ? "" : "   CSN " + change.csn())
                + (change.xid() == null ? "" : "   XID " + change.xid())
                + (change.rowid() == null ? "" : "   ROWID " + change.rowid());
    }

    private static TextTable columns(Row row) {
        Change change = row.change();
        TextTable table = new TextTable("  COLUMN", "ROW", "WAS", "FROM");
        for (Column column : change.table().columns()) {
            Cells cells = cells(row, column);
            table.row((cells.changed ? "* " : "  ") + cells.name, cells.value, cells.was, cells.from);
        }
        return table;
    }

    public static List<String> notes(Row row) {
        Change change = row.change();
        List<String> notes = new ArrayList<>();
        String ddl = change.ddl();
        if (ddl != null) {
            notes.addAll(ddl.lines().toList());
        }
        addNote(notes, "Cannot be decoded: ", Omissions.whyUnreadable(change));
        addNote(notes, "Data: ", change.fault() == null ? null : change.fault().hex());
        addNote(
                notes,
                "GGS tokens whose lengths do not add up: ",
                change.tokenFault() == null ? null : change.tokenFault().hex());
        for (Column column : change.table().isDefined() ? change.table().columns() : List.<Column>of()) {
            String reason = row.value(column).reason();
            addNote(
                    notes,
                    column.name() + " is shown as hex: ",
                    reason != null ? reason : change.oldValue(column).reason());
        }
        addNote(notes, "No CSN: ", change.transaction().whyNoCsn());
        addNote(notes, "Note: ", Evidence.rowidWarning(row));
        Lobs lobs = change.lobs();
        if (lobs != null) {
            notes.add(Printable.count(lobs.count(), "LOB fragment") + " with " + lobs.bytes() + " bytes, from "
                    + lobs.positions().get(0) + " to " + change.lastPosition()
                    + ". Their layout is not published, so any NULL or absent column may be the LOB.");
        }
        for (Map.Entry<String, String> token : change.userTokens().entrySet()) {
            notes.add("User token " + token.getKey() + " = " + token.getValue());
        }
        return notes;
    }

    private static void addNote(List<String> notes, String label, @Nullable String note) {
        if (note != null) {
            notes.add(label + note);
        }
    }
}

package io.ggtrail.cli.exceptions;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that the input holds.
 *
 * @param rows its exceptions, in order
 * @param group the process that they are of
 */
public record Exceptions(List<ExceptionRow> rows, Group group) {

    /**
     * Takes in what INFO showed. A process that had abended did so at its last failure, unless the checkpoint is past that;
     * then the checkpoint is all that is known of the abend.
     */
    static Exceptions withCheckpoint(List<ExceptionRow> rows, Group group, ColumnMap columns) {
        Position checkpoint = group.checkpoint();
        if (checkpoint == null || !group.mayHaveAbended()) {
            return new Exceptions(rows, group);
        }
        Map<Field, String> facts =
                new EnumMap<>(Map.of(Field.CHECKPOINT, checkpoint.toString(), Field.OUTCOME, Field.ABENDED));
        List<ExceptionRow> all = new ArrayList<>(rows);
        int last = lastOf(rows);
        Position reached = last < 0
                ? null
                : Stream.of(
                                rows.get(last).position(),
                                rows.get(last).bound(Field.LAST_READ),
                                rows.get(last).bound(Field.DAMAGE_AT))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        if (last >= 0 && (reached == null ? rows.get(last).isFromMessages() : !reached.isBefore(checkpoint))) {
            all.set(last, rows.get(last).with(facts));
        } else if (last < 0 || group.status() != null) {
            all.add(new ExceptionRow(InputRow.ofMessages("INFO " + group.inCommand(), facts, Map.of()), columns));
        }
        return new Exceptions(all, group);
    }

    /** The index of the latest failure: by its time where the files differ in age, and an abend before any other. */
    private static int lastOf(List<ExceptionRow> rows) {
        int last = -1;
        for (int index = 0; index < rows.size(); index++) {
            if (last < 0 || isLater(rows.get(index), rows.get(last))) {
                last = index;
            }
        }
        return last;
    }

    private static boolean isLater(ExceptionRow row, ExceptionRow earlierInInput) {
        boolean both = row.isFromMessages() && earlierInInput.isFromMessages();
        LocalDateTime time = both ? ExceptionRow.localTime(row.text(Field.LOGGED)) : null;
        LocalDateTime other = both ? ExceptionRow.localTime(earlierInInput.text(Field.LOGGED)) : null;
        if (time != null && other != null && !time.equals(other)) {
            return time.isAfter(other);
        }
        return row.isAbend() || !earlierInInput.isAbend();
    }

    /** The index of the failure at which the process now stands still, or -1. */
    public int abend() {
        int last = rows.stream().anyMatch(ExceptionRow::isAbend) ? lastOf(rows) : -1;
        return last >= 0 && rows.get(last).isAbend() && !group.isRunning() ? last : -1;
    }

    /** Whether some failure stopped the process, whether or not it still does. */
    public boolean anyAbend() {
        return rows.stream().anyMatch(row -> row.text(Field.OUTCOME) != null);
    }

    /** With the position that the user found for the latest failure. */
    public Exceptions withLastAt(Position position) {
        int last = lastOf(rows);
        List<ExceptionRow> all = new ArrayList<>(rows);
        if (last >= 0 && rows.get(last).position() != null) {
            throw new TrailException("--at is for a failure without a position, and the input places this one at "
                    + rows.get(last).position());
        } else if (last >= 0) {
            all.set(
                    last,
                    rows.get(last)
                            .with(Map.of(
                                    Field.SEQNO,
                                    Long.toString(position.seqno()),
                                    Field.RBA,
                                    Long.toString(position.rba()))));
        }
        return new Exceptions(all, group);
    }
}

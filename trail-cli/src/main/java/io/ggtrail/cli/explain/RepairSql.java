package io.ggtrail.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.history.Breaks;
import io.ggtrail.cli.history.RowKeys;
import io.ggtrail.cli.history.Story;
import io.ggtrail.cli.output.Row;
import io.ggtrail.cli.output.Sql;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** SQL for someone to review: it brings each failed row to its state at the Replicat's checkpoint. */
public final class RepairSql {
    private static final String HEAD = """
            -- Repair SQL for review. Nothing has run it.
            -- Rows are as of %s, the Replicat's checkpoint; keep the Replicat stopped until you have committed.
            -- It assumes no column mapping between source and target.
            -- It must not be captured by a reverse Extract: run it as a user, or with a tag, that the Extract excludes.
            -- Missing rows are inserted only if absent. Overwrites and deletes are commented out. The text is UTF-8.
            """;

    private final RowKeys keys;
    private final Breaks breaks;
    private final Position checkpoint;
    private final Map<String, Integer> written = new HashMap<>();
    private final Set<Position> failed = new HashSet<>();

    public RepairSql(RowKeys keys, Breaks breaks, Position checkpoint) {
        this.keys = keys;
        this.breaks = breaks;
        this.checkpoint = checkpoint;
    }

    public void write(List<Explanation> explanations, OutputStream out) throws IOException {
        explanations.stream()
                .map(Explanation::change)
                .filter(Objects::nonNull)
                .forEach(change -> failed.add(change.position()));
        out.write(HEAD.formatted(checkpoint).getBytes(UTF_8));
        for (Explanation explanation : explanations) {
            String sql;
            try {
                sql = repair(explanation);
            } catch (Sql.Unwritable unwritable) {
                sql = Sql.comment("No statement: " + unwritable.getMessage() + ".");
            }
            out.write(("\n" + Sql.comment(TextReport.title(explanation, keys) + ": " + explanation.finding()) + sql)
                    .getBytes(UTF_8));
        }
        out.write("\n-- Check the rows, then COMMIT or ROLLBACK.\n".getBytes(UTF_8));
    }

    private String repair(Explanation explanation) throws Sql.Unwritable {
        Change change = explanation.change();
        Story story = explanation.story();
        if (change == null || story == null || !story.isTraced()) {
            throw new Sql.Unwritable("the record or its key was not found");
        }
        String weakness = WeakKeys.reason(explanation.row(), change.table(), keys);
        refuseIf(weakness != null, "weak key: " + weakness);
        String typedTarget = explanation.row().text(Field.TARGET);
        Story.RowState state = story.atCheckpoint();
        if (typedTarget == null || state == null) {
            throw new Sql.Unwritable(
                    typedTarget == null
                            ? "the target table is unknown, as the exception doesn't name it"
                            : "the record lies beyond the checkpoint, so the Replicat will come to it");
        }
        requireCertain(change, state.last());
        String sql = statements(
                Sql.asTyped(typedTarget),
                change,
                state,
                explanation.row().claims().error() == Claims.NO_DATA_FOUND);
        Integer earlier = written.putIfAbsent(sql, explanation.number());
        return earlier == null ? sql : Sql.comment("The same as for exception " + earlier + ".");
    }

    private void requireCertain(Change change, Change last) throws Sql.Unwritable {
        refuseIf(change.state() != TransactionState.COMMITTED, "the record's transaction is " + change.state());
        String unseen =
                breaks.between(change.position(), checkpoint, change.table().name());
        refuseIf(unseen != null, "there is a gap before the checkpoint: " + unseen);
        // A checkpoint names the next record to read. Only a plain update is harmless whether or not it was applied.
        boolean harmless = last.operation() == Operation.UPDATE && !keys.changesKey(last);
        refuseIf(
                last.position().equals(checkpoint)
                        && last.startsTransaction()
                        && !harmless
                        && !failed.contains(checkpoint),
                "the " + last.operation()
                        + " at the checkpoint itself concerns this row, and may not have been applied yet");
    }

    private String statements(String target, Change change, Story.RowState state, boolean wasMissing)
            throws Sql.Unwritable {
        Row row = state.row();
        String leftover = keys.changesKey(change)
                        && !wasMissing
                        && !Objects.equals(keys.oldKey(change), keys.newKey(state.last()))
                ? delete(target, change, change::lookupValue)
                : "";
        if (row == null) {
            Change last = state.last().operation() == Operation.DELETE ? state.last() : change;
            return Sql.comment("The source had removed this row by the checkpoint, at "
                            + state.last().position() + ".")
                    + delete(target, last, last::value)
                    + leftover;
        }
        Table table = row.change().table();
        for (Column column : table.columns()) {
            refuseIf(row.lastSeen().containsKey(column), column + " is only last seen, at " + row.origin(column));
        }
        List<Column> key = keys.columns(table);
        String origin = Sql.comment("The row as of " + state.last().position() + ".");
        if (wasMissing) {
            return origin + Sql.insertIfAbsent(target, table.columns(), key, row::value);
        }
        List<Column> others =
                table.columns().stream().filter(column -> !key.contains(column)).toList();
        return origin
                + Sql.commentedOut(Sql.update(target, others, row::value, Sql.condition(key, row::value)))
                + leftover;
    }

    private String delete(String target, Change change, Function<Column, Value> key) throws Sql.Unwritable {
        return Sql.commentedOut(Sql.delete(target, Sql.condition(keys.columns(change.table()), key)));
    }

    private static void refuseIf(boolean unsafe, String reason) throws Sql.Unwritable {
        if (unsafe) {
            throw new Sql.Unwritable(reason);
        }
    }
}

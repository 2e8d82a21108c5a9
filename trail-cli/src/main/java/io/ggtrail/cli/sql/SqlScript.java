package io.ggtrail.cli.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Effect;
import io.ggtrail.format.analysis.History;
import io.ggtrail.format.analysis.Obstacle;
import io.ggtrail.format.analysis.PriorRow;
import io.ggtrail.format.analysis.Replay;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Scope;
import io.ggtrail.format.analysis.Step;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the script that repeats a selection's changes, or that undoes them from the last to the first. */
public final class SqlScript implements Replay.Script {
    /** Each costs a story in memory. The rest are comments without a statement. */
    private static final int MAX_FILLED_FROM_HISTORY = 100_000;

    private static final String ONE_CONTAINER = "select one, as with --table 'CONTAINER.*.*'";
    private static final byte[] COMMIT = "COMMIT;\n".getBytes(US_ASCII);

    private final TrailScan scan;
    private final Scope scope;
    private final RowKeys keys;
    private final boolean undo;
    private final ZoneId zone;
    private final Omissions omissions;
    private final OutputStream out;
    private final Session session;
    private final Statements statements;
    private final Set<String> checkedTables = new HashSet<>();

    /** For undo, the changes whose images lack old values, which their history may have. */
    private final Map<Position, Change> lackingOldValues = new ConcurrentHashMap<>();

    private @Nullable Map<Position, Story> stories;
    private @Nullable Position uncommitted;
    private long written;

    /** Refuses a selection that spans containers. {@code zone} is that of the times in comments. */
    public SqlScript(
            TrailScan scan,
            Scope scope,
            RowKeys keys,
            boolean undo,
            ZoneId zone,
            Omissions omissions,
            OutputStream out) {
        this.scan = scan;
        this.scope = scope;
        this.keys = keys;
        this.undo = undo;
        this.zone = zone;
        this.omissions = omissions;
        this.out = out;
        this.session = new Session(scan.trail(), requireNonNullElse(scope.first(), Position.END));
        this.statements = new Statements(keys, session);
        session.requireOneContainer(scope.tables(), ONE_CONTAINER);
    }

    @Override
    public Function<ChangeCursor, Step.Draft> drafter() {
        Times times = new Times(zone);
        return change -> {
            String heading = Sql.comment(change.position() + " " + change.operation() + " "
                    + change.table().name() + ", CSN " + requireNonNullElse(change.csn(), "none") + ", "
                    + times.readable(change.time()));
            try {
                return new Step.Draft((heading + statement(change)).getBytes(UTF_8), null);
            } catch (Unwritable unwritable) {
                boolean hadRow = change.operation() == Operation.DELETE || change.operation() == Operation.UPDATE;
                if (undo && hadRow && lackingOldValues.size() < MAX_FILLED_FROM_HISTORY) {
                    lackingOldValues.put(change.position(), Change.of(change));
                }
                return new Step.Draft(heading.getBytes(UTF_8), unwritable.reason());
            }
        };
    }

    private String statement(ChangeCursor change) throws Unwritable {
        String unreadable = Omissions.whyUnreadable(change);
        if (unreadable != null) {
            throw new Unwritable(unreadable);
        }
        if (change.operation().hasRow()) {
            return undo ? statements.undo(change, change::priorValue) : statements.redo(change);
        }
        String truncated = scope.truncatedBy(change);
        if (undo || truncated == null) {
            throw new Unwritable(
                    undo
                            ? "the trail does not hold what was there before it"
                            : "DDL is not replayed, but for the truncate of a table that only one container has: "
                                    + change.ddl());
        }
        return new Sql(truncated, List.of()).truncate();
    }

    @Override
    public void accept(Step step) {
        Effect effect = step.effect();
        if (effect == Effect.COPY) {
            omissions.add(Omission.SENT_TWICE, step.position(), step.table(), null);
        } else if (effect == Effect.ABANDONED || effect == Effect.OPEN) {
            omissions.add(
                    Omission.UNCOMMITTED,
                    step.position(),
                    step.table(),
                    "its transaction is " + effect.name().toLowerCase(Locale.ROOT));
        } else {
            write(step);
        }
    }

    private void write(Step step) {
        if (checkedTables.add(step.table())) {
            session.requireOneContainer(List.of(step.table()), ONE_CONTAINER);
        }
        if (written++ == 0) {
            print(head().getBytes(UTF_8));
        }
        if (!step.transaction().equals(uncommitted)) {
            commit();
        }
        Obstacle obstacle = step.obstacle();
        String flaw = step.draft().flaw();
        if (obstacle == null && flaw == null) {
            print(step.draft().text());
            uncommitted = step.transaction();
            return;
        }
        String text = Sql.commentedOut(new String(step.draft().text(), UTF_8));
        if (flaw != null) {
            omissions.add(Omission.NOT_EXPORTED, step.position(), step.table(), flaw);
            text += Sql.comment((undo ? "cannot be undone: " : "cannot be written: ") + flaw);
        }
        if (obstacle != null) {
            String reason = reason(step, obstacle);
            omissions.add(Omission.COMMENTED_OUT, step.position(), step.table(), reason);
            text += Sql.comment("not run: " + reason);
        }
        print((text + fromHistory(step.position())).getBytes(UTF_8));
    }

    private String head() {
        return "-- Review this script before you run it.\n"
                + (undo
                        ? "-- A statement changes its row only if that still holds what the change left; else it reports 0 rows.\n"
                        : "")
                + session.head();
    }

    private static String reason(Step step, Obstacle obstacle) {
        Position at = obstacle.position();
        return switch (obstacle.kind()) {
            case NO_EFFECT ->
                step.effect() == Effect.LATE
                        ? "its transaction comes after work that the source committed later, and may be a copy"
                        : "the trail holds only a part of its transaction, or not how that ends";
            case UNORDERED_SHIFT ->
                "the key changes from " + at
                        + " on swap keys, or nothing tells their rows apart, so no order of them is known to be right";
            case KEY_CHANGE_LEFT_OUT -> "it depends on the key change at " + at + ", which this script does not run";
            case LATER_CHANGE -> "the row was changed again at " + at + ", and this script does not undo that";
            case LATER_TABLE_CHANGE ->
                "the truncate, DDL or unreadable change at " + at + " may have touched the row since";
        };
    }

    /** Undo gets here only when the whole selection has been read, so one search serves every such change. */
    private String fromHistory(Position position) {
        if (!lackingOldValues.containsKey(position)) {
            return "";
        }
        if (stories == null) {
            Range upToLast = new Range(Position.START, Collections.max(lackingOldValues.keySet()));
            stories = new History(keys, 1, null).trace(scan.silently().within(upToLast), lackingOldValues.values());
        }
        PriorRow row = requireNonNull(stories.get(position)).priorRow();
        Row earlier = row.earlier();
        try {
            return earlier == null
                    ? ""
                    : Sql.comment("With the values last seen at "
                                    + earlier.change().position()
                                    + ", which the source may have changed without capture:")
                            + Sql.commentedOut(statements.undo(row.change(), row::value));
        } catch (Unwritable stillLacking) {
            return "";
        }
    }

    /** Ends the transaction of the statements so far. */
    public void commit() {
        if (uncommitted != null) {
            print(COMMIT);
            uncommitted = null;
        }
    }

    private void print(byte[] text) {
        try {
            out.write(text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public boolean isEmpty() {
        return written == 0;
    }
}

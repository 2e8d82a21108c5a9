package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads each version off a ledger, with a name for its row that stays the same through key changes. */
final class Versions implements Ledger.Reader {
    private final TableAccount table;
    private final RowKeys keys;
    private final Overlaps overlaps;

    /** Takes the position of the row's first change, or null for a truncate. */
    private final BiConsumer<@Nullable Position, Version> taker;

    /** By the position of a row's last change. */
    private final Map<Position, Position> rows = new HashMap<>();

    Versions(TableAccount table, RowKeys keys, Overlaps overlaps, BiConsumer<@Nullable Position, Version> taker) {
        this.keys = keys;
        this.table = table;
        this.overlaps = overlaps;
        this.taker = taker;
    }

    @Override
    public void accept(Story story) {
        Change change = story.change();
        boolean applied = story.effect() == Effect.APPLIED;
        Change previous = story.oldKey.held() && change.operation() != Operation.INSERT ? story.oldKey.last() : null;
        Position known =
                previous == null ? null : applied ? rows.remove(previous.position()) : rows.get(previous.position());
        Position row = requireNonNullElse(known, change.position());
        if (applied && change.operation() != Operation.DELETE) {
            rows.put(change.position(), row);
        }
        Break doubt = story.oldKey.last() == null ? null : story.oldKey.doubt();
        taker.accept(row, new Version(story.row(), story.priorRow(), story.effect(), doubt, contradicted(story)));
    }

    private @Nullable Change contradicted(Story story) {
        KeyState key = story.oldKey;
        Operation operation = story.change().operation();
        boolean misfits = operation == Operation.INSERT
                ? key.held() && key.doubt() == null
                : operation != Operation.UPSERT && key.isVacant();
        return misfits
                        && story.effect() == Effect.APPLIED
                        && keys.isUnique(story.change().table())
                ? key.last()
                : story.contradicted();
    }

    @Override
    public void empty(Change truncate) {
        if (overlaps.effectOf(truncate) == Effect.APPLIED && table.holdsAnyRow()) {
            taker.accept(null, new Version(Row.of(truncate), new PriorRow(truncate, null), Effect.APPLIED, null, null));
        }
    }
}

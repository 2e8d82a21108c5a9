package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each key's state at a moment off a ledger. */
final class Snapshot implements Ledger.Reader {
    private final TableTimeline timeline;
    private final TableAccount table;
    private final RowKeys keys;
    private final MomentWatch.Cut cut;
    private final TableTimeline.Shape shape;
    private final Consumer<List<RowState>> taker;
    private final Map<KeySlot, KeyTrace> traces = new LinkedHashMap<>();

    /** The rows that were there at the moment, for as long as their changes can tell old values. */
    private final Map<Occupant, KeyTrace> followed = new HashMap<>();

    private KeyState ofUnseenKey = KeyState.UNSEEN;
    private boolean past;

    Snapshot(
            TableTimeline timeline,
            TableAccount table,
            RowKeys keys,
            MomentWatch.Cut cut,
            Consumer<List<RowState>> taker) {
        this.timeline = timeline;
        this.table = table;
        this.keys = keys;
        this.cut = cut;
        this.shape = timeline.shapeAt(cut.latest());
        this.taker = taker;
    }

    @Override
    public void reach(Position position) {
        if (!past && !position.isBefore(cut.latest())) {
            past = true;
            ofUnseenKey = table.stateOfUnseenKey();
            traces.forEach((slot, trace) -> {
                trace.then = table.catchUp(slot, null).state();
                Occupant occupant = slot.onlyOccupant();
                if (occupant != null) {
                    followed.put(occupant, trace);
                }
            });
            for (KeyTrace trace : traces.values()) {
                trace.movedTo = trace.leaver == null || trace.leaver.removedBy != null || trace.then.held()
                        ? null
                        : traces.get(trace.leaver.slot);
            }
        }
    }

    @Override
    public void accept(Story story) {
        Change change = story.change();
        if (story.effect() == Effect.COPY || story.effect() == Effect.ABANDONED || !keys.isUnique(change.table())) {
            return;
        }
        KeyTrace from = trace(requireNonNull(story.from), change, true);
        KeyTrace to = trace(requireNonNull(story.to), change, false);
        if (!past) {
            to.leaver = null;
            from.leaver = from.equals(to) ? null : story.occupant;
            return;
        }
        if (Boolean.TRUE.equals(cut.moment().includes(change))) {
            from.late = to.late = Break.of(Break.Kind.OUT_OF_ORDER, change);
        }
        if (story.effect() == Effect.APPLIED) {
            weigh(story, from, to);
        } else {
            Stream.of(from, to)
                    .filter(trace -> trace.next == null)
                    .forEach(trace -> trace.laterDoubt = Break.of(story.effect(), change));
        }
        from.next = requireNonNullElse(from.next, change);
        to.next = requireNonNullElse(to.next, change);
        if (cut.moment().checkpoint() != null && story.effect() != Effect.OPEN) {
            from.addLater(from.equals(to) && change.operation() != Operation.DELETE ? story.row() : null);
            if (!from.equals(to)) {
                to.addLater(story.row());
            }
        }
    }

    private KeyTrace trace(KeySlot slot, Change change, boolean old) {
        KeyTrace trace = traces.get(slot);
        if (trace == null) {
            trace = new KeyTrace(change, old, !past, ofUnseenKey);
            traces.put(slot, trace);
        }
        return trace;
    }

    /** What a change after the moment says of the time before it. */
    private void weigh(Story story, KeyTrace from, KeyTrace to) {
        Change change = story.change();
        Occupant occupant = requireNonNull(story.occupant);
        boolean findsRow = change.operation() == Operation.UPDATE || change.operation() == Operation.DELETE;
        if (findsRow && story.arrival == null && from.found == null && isUndisturbed(story.oldKey, from)) {
            followed.put(occupant, from);
        }
        if ((change.operation() == Operation.INSERT || !from.equals(to))
                && to.next == null
                && isUndisturbed(story.newKey, to)) {
            to.arrival = story;
        }
        KeyTrace own = followed.remove(occupant);
        if (own == null || !findsRow || (own.found != null && story.contradicted() != null)) {
            return;
        }
        own.found = requireNonNullElse(own.found, change);
        if (shape.certain() && timeline.keepsColumns(requireNonNull(cut.earliest()), change.position())) {
            own.learnFrom(change, shape.table());
            followed.put(occupant, own);
        }
    }

    /** Whether nothing can have happened to the key between the moment and the change that finds it in this state. */
    private boolean isUndisturbed(KeyState state, KeyTrace trace) {
        Break doubt = state.doubt();
        Change last = state.last();
        if (cut.earliest() == null) {
            return false;
        } else if (doubt != null
                && (doubt.position().isAfter(cut.earliest())
                        || !doubt.position().isBefore(cut.latest()))) {
            trace.laterDoubt = requireNonNullElse(trace.laterDoubt, doubt);
            return false;
        } else if (last != null && !last.position().isBefore(cut.latest())) {
            trace.laterDoubt = trace.next == null ? Break.of(Break.Kind.TABLE_CHANGE, last) : trace.laterDoubt;
            return false;
        }
        return true;
    }

    @Override
    public void finish() {
        boolean emptiedLater = timeline.isEmptiedFrom(cut.latest());
        List<RowState> states = new ArrayList<>();
        for (KeyTrace trace : traces.values()) {
            states.add(conclude(
                    trace, emptiedLater, trace.movedTo == null ? null : conclude(trace.movedTo, emptiedLater, null)));
        }
        taker.accept(states);
    }

    private RowState conclude(KeyTrace trace, boolean emptiedLater, @Nullable RowState movedTo) {
        Change last = trace.then.last();
        boolean rowHolds = last != null
                && timeline.keepsColumns(last.position(), cut.latest().justBefore());
        return trace.conclude(shape.table(), keys.columns(trace.sample.table()), rowHolds, emptiedLater, movedTo);
    }
}

package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a selection's changes a script may repeat or take back, and in which order. It knows no SQL: the
 * script drafts each statement, and is then handed it with whatever stands in its way.
 */
public final class Replay {
    /** Writes the statements. */
    public interface Script extends Consumer<Step> {
        /** For one stretch of the trail, on any thread. */
        Function<ChangeCursor, Step.Draft> drafter();
    }

    private final Scope scope;
    private final RowKeys keys;
    private final Script script;
    private final Tally unjudged = new Tally();
    private final Map<String, Table> definitions = new HashMap<>();
    private long selected;

    public Replay(Scope scope, RowKeys keys, Script script) {
        this.scope = scope;
        this.keys = keys;
        this.script = script;
    }

    /** Gives the script the selected changes in an order that can run. Returns whether it read to the end of the range. */
    public boolean redo(TrailScan scan) throws IOException {
        return run(scan, new RedoPlan(script), false);
    }

    /** The same backwards. It reads on to the end of the trail, for later changes to the same rows. */
    public boolean undo(TrailScan scan) throws IOException {
        return run(scan.within(new Range(scope.range.from(), Position.END)), new UndoPlan(script), true);
    }

    private boolean run(TrailScan scan, Plan plan, boolean undo) throws IOException {
        try (plan) {
            KeyShifts shifts = new KeyShifts(keys, plan);
            boolean ended = scan.run(() -> new Stretch(shifts, undo, null));
            shifts.flush();
            plan.finish();
            return ended;
        }
    }

    /** Redoes a trail that is still being written. What is sent again from now on is {@link Effect#LATE}. */
    public void follow(TrailScan scan, Runnable pause) {
        KeyShifts shifts = new KeyShifts(keys, new RedoPlan(script));
        LiveOrder order = new LiveOrder();
        scan.follow(() -> new Stretch(shifts, false, order), () -> {
            shifts.flush();
            pause.run();
        });
        shifts.flush();
    }

    /** The changes that could not be judged against the selection. */
    public Tally unjudged() {
        return unjudged;
    }

    /** Tells, with no look back, that a transaction is not the newest that the source has committed. */
    private static final class LiveOrder {
        private HighWater highWater = new HighWater();
        private long newestTime;
        private long transaction = -1;
        private boolean late;

        boolean isLate(ChangeCursor change) {
            if (change.transactionId() != transaction) {
                transaction = change.transactionId();
                if (change.time() > newestTime) {
                    newestTime = change.time();
                    highWater = new HighWater();
                }
                late = change.csn() != null && change.xid() != null && !highWater.advance(change.transaction());
            }
            return late;
        }
    }

    private final class Stretch implements Batch {
        private final Consumer<Step> next;
        private final boolean undo;
        private final @Nullable LiveOrder order;
        private final Function<ChangeCursor, Step.Draft> drafter = script.drafter();
        private final List<Step> steps = new ArrayList<>();
        private final Tally ownUnjudged = new Tally();

        private long weight;

        Stretch(Consumer<Step> next, boolean undo, @Nullable LiveOrder order) {
            this.next = next;
            this.undo = undo;
            this.order = order;
        }

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return this::skim;
        }

        private boolean skim(PlainChange change) {
            return scope.rulesOut(change) && !matters(change, change.definition());
        }

        @Override
        public void add(ChangeCursor change) {
            boolean late = order != null && scope.overlaps.effectOf(change) == Effect.APPLIED && order.isLate(change);
            Verdict verdict = scope.test(change);
            if (verdict == Verdict.UNKNOWN) {
                ownUnjudged.add(change);
            }
            int known = steps.size();
            if (change.operation().hasRow()) {
                addRow(change, verdict == Verdict.YES);
            } else {
                addTableEvent(change, verdict == Verdict.YES);
            }
            for (int index = known; late && index < steps.size(); index++) {
                steps.get(index).effect = Effect.LATE;
            }
        }

        private void addRow(ChangeCursor change, boolean chosen) {
            Table table = change.definition();
            if (!chosen && !matters(change, table)) {
                return;
            }
            RowKey oldKey = keys.oldKey(change);
            boolean moves = oldKey != null && keys.changesKey(change);
            RowKey newKey = moves ? keys.newKey(change) : oldKey;
            if (oldKey != null && newKey != null) {
                Step step = add(change, table.name(), Step.Reach.ITS_KEYS, chosen);
                step.definition = undo ? table : null;
                step.oldKey = oldKey.hash();
                step.newKey = moves ? newKey.hash() : step.oldKey;
                step.move = moves ? Change.of(change) : null;
                weight += step.move == null ? 0 : step.move.weight();
                return;
            }
            add(change, table.name(), Step.Reach.ANY_ROW, chosen);
            if (undo && !table.hasName()) {
                scope.tables().forEach(name -> add(change, name, Step.Reach.ANY_ROW, false));
            }
        }

        /** Undo must know every later change to its tables, and redo the other key changes of a statement. */
        private boolean matters(Outline change, Table table) {
            if (!scope.tables().contains(table.name())) {
                return undo && !table.hasName();
            }
            return undo || (table.isDefined() && KeyPrints.mayDiffer(change, keys.columns(table)));
        }

        private void addTableEvent(ChangeCursor change, boolean chosen) {
            String truncated = chosen ? scope.truncatedBy(change) : null;
            if (chosen && (truncated == null || scope.selection.selects(truncated))) {
                add(change, requireNonNullElse(truncated, change.table().name()), Step.Reach.NO_ROW, true);
            }
            if (undo) {
                scope.events.of(Change.of(change)).forEach((table, impact) -> {
                    if (impact != DdlStatement.Impact.RESHAPES
                            || new DdlStatement(change.ddl()).takesColumnNamesAway()) {
                        add(change, table, Step.Reach.ANY_ROW, false);
                    }
                });
            }
        }

        private Step add(ChangeCursor change, String table, Step.Reach reach, boolean chosen) {
            Step step = new Step(
                    change.position(), change.transaction().start(), table, scope.overlaps.effectOf(change), reach);
            step.draft = chosen ? drafter.apply(change) : null;
            steps.add(step);
            weight += 150 + (step.draft == null ? 0 : step.draft.text().length);
            return step;
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public boolean deliver() {
            if (selected < scope.limit) {
                unjudged.addAll(ownUnjudged);
            }
            for (Step step : steps) {
                if (step.draft != null && selected++ >= scope.limit) {
                    step.draft = null;
                }
                if (step.definition != null && step.effect != Effect.COPY && movesColumns(step.definition)) {
                    next.accept(new Step(
                            step.position(), step.transaction(), step.table(), Effect.APPLIED, Step.Reach.ANY_ROW));
                }
                next.accept(step);
            }
            return undo || selected < scope.limit;
        }

        /** Whether a definition does more than add columns to the previous one, so that an older name may mislead. */
        private boolean movesColumns(Table table) {
            Table earlier = definitions.put(table.name(), table);
            return earlier != null
                    && !earlier.hasSameShape(table)
                    && earlier.columns().stream()
                            .anyMatch(
                                    column -> column.index() >= table.columns().size()
                                            || !table.columns()
                                                    .get(column.index())
                                                    .name()
                                                    .equals(column.name()));
        }
    }
}

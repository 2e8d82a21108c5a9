package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.LongMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Finds the stretches that a Replicat applied twice. The second time, every insert finds its row and every delete finds
 * none, unless the stretch itself removes or brings that key again.
 */
final class ReplayedRuns implements Consumer<Touch> {

    /** How many inserts and deletes around a failure are kept. */
    private static final int REACH = 60;

    /** Beyond this many, any short lull ends what is kept, which bounds memory. */
    private static final int MANY = 500_000;

    /** Rows that another writer removed in between are inserted again without an error. */
    private static final double MOST = 0.6;

    /** Places: its first and last failure, the same without those that chance explains, and the last success before it. */
    record Found(long first, long last, long firstCertain, long lastCertain, long after, int failed, int tried) {}

    private record Sort(String table, Operation operation) {}

    private final LongMap failed;
    private final List<Found> found = new ArrayList<>();
    private final List<Touch> trials = new ArrayList<>();
    private int sinceFailure;
    private int failures;

    /** {@code failed} has the places of the failures that a second run could have caused. */
    ReplayedRuns(LongMap failed) {
        this.failed = failed;
    }

    @Override
    public void accept(Touch touch) {
        if (touch.oldKey() == Touch.NO_KEY || !(touch.brings() || touch.operation() == Operation.DELETE)) {
            return;
        }
        trials.add(touch);
        if (failed.contains(touch.place())) {
            failures++;
            sinceFailure = 0;
        } else if (++sinceFailure >= 2 * REACH || (trials.size() > MANY && sinceFailure > 5)) {
            examine();
            trials.subList(0, Math.max(0, trials.size() - Math.min(sinceFailure, REACH)))
                    .clear();
            sinceFailure = trials.size();
        }
    }

    /** In trail order. */
    List<Found> finish() {
        examine();
        return found;
    }

    private void examine() {
        if (failures >= Runs.FEWEST_TRANSACTIONS) {
            Runs runs = new Runs(trials.stream()
                    .map(trial -> new Runs.Sample(sortOf(trial), trial.transaction(), failed.contains(trial.place())))
                    .toList());
            // Only a partner inside the stretch excuses a success, so each run is looked at again on its own.
            for (Runs.Run rough : bestIn(new Runs.Run(0, trials.size() - 1))) {
                bestIn(rough).forEach(run -> judge(run, runs));
            }
        }
        failures = 0;
    }

    private List<Runs.Run> bestIn(Runs.Run run) {
        return run.last() - run.first() + 1 < Runs.FEWEST_TRANSACTIONS ? List.of() : Runs.best(run, scores(run), 40);
    }

    /** For, against, or neither where another success in the run undoes this one. */
    private IntUnaryOperator scores(Runs.Run run) {
        int[] scores = new int[run.last() - run.first() + 1];
        Map<Long, Integer> unpaired = new HashMap<>();
        for (int index = 0; index < scores.length; index++) {
            Touch trial = trials.get(run.first() + index);
            boolean fails = failed.contains(trial.place());
            Integer partner = fails && trial.operation() != Operation.UPDATE ? null : unpaired.remove(trial.oldKey());
            scores[index] = fails ? 1 : partner == null ? -1 : 0;
            if (partner != null) {
                scores[partner] = 0;
            }
            if (!fails && (partner == null || trial.operation() == Operation.UPDATE)) {
                unpaired.put(trial.newKey(), index);
            }
        }
        return index -> scores[index - run.first()];
    }

    private void judge(Runs.Run run, Runs runs) {
        IntUnaryOperator scores = scores(run);
        Set<Sort> sorts = new HashSet<>();
        int hits = 0;
        int tried = 0;
        int deletes = 0;
        for (int index = run.first(); index <= run.last(); index++) {
            tried += scores.applyAsInt(index) == 0 ? 0 : 1;
            deletes += trials.get(index).operation() == Operation.DELETE ? scores.applyAsInt(index) : 0;
            if (scores.applyAsInt(index) > 0) {
                hits++;
                sorts.add(sortOf(trials.get(index)));
            }
        }
        // The inserts of one table also fail together when another writer was first, and deletes when one removed rows.
        boolean varied = sorts.size() > 1 && sorts.stream().anyMatch(sort -> sort.operation == Operation.INSERT);
        if (varied && deletes >= 0 && hits >= MOST * tried && runs.isBeyondChance(run, scores, failed.size())) {
            Runs.Run core = runs.core(run, scores);
            found.add(new Found(
                    trials.get(run.first()).place(),
                    trials.get(run.last()).place(),
                    trials.get(core.first()).place(),
                    trials.get(core.last()).place(),
                    lastSuccessBefore(run),
                    hits,
                    tried));
        }
    }

    private long lastSuccessBefore(Runs.Run run) {
        Runs.Run wider = new Runs.Run(Math.max(0, run.first() - REACH), run.last());
        IntUnaryOperator scores = scores(wider);
        int index = run.first() - 1;
        while (index >= wider.first() && scores.applyAsInt(index) >= 0) {
            index--;
        }
        return index < 0 ? -1 : trials.get(index).place();
    }

    private static Sort sortOf(Touch trial) {
        return new Sort(trial.table(), trial.operation());
    }
}

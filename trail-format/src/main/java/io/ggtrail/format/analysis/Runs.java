package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Finds runs of failures in a sequence of samples, and tells those with a cause of their own from coincidence. */
final class Runs {

    /** Fewer transactions make no run, since the rows of one often share their fate. */
    static final int FEWEST_TRANSACTIONS = 3;

    /** How many samples on each side tell how often a sort fails anyway. */
    private static final int NEIGHBOURS = 30;

    /** A sort that fails more often than this beside a run is no evidence inside it. */
    private static final double COMMON = 0.6;

    /** So few neighbours may have been lucky. */
    private static final double CAUTION = 1.25;

    /** The chance of a false run that is accepted, for the whole input. */
    private static final double RISK = Math.log(1e-4);

    /** Something that failed or did not. Samples of one sort are taken to fail equally often. */
    record Sample(Object sort, long transaction, boolean failed) {}

    /** The indexes of its first and its last sample. */
    record Run(int first, int last) {}

    private final List<Sample> samples;
    private final Map<Object, List<Integer>> bySort = new HashMap<>();

    Runs(List<Sample> samples) {
        this.samples = samples;
        for (int index = 0; index < samples.size(); index++) {
            bySort.computeIfAbsent(samples.get(index).sort, absent -> new ArrayList<>())
                    .add(index);
        }
    }

    /** The runs inside one with the highest sums of scores. A run ends once its sum has fallen {@code drop} below its best. */
    static List<Run> best(Run within, IntUnaryOperator scores, int drop) {
        List<Run> runs = new ArrayList<>();
        for (int index = within.first; index <= within.last; index++) {
            if (scores.applyAsInt(index) <= 0) {
                continue;
            }
            Run run = new Run(index, index);
            long sum = scores.applyAsInt(index);
            long best = sum;
            while (index < within.last && sum > Math.max(0, best - drop)) {
                sum += scores.applyAsInt(++index);
                if (sum > best) {
                    best = sum;
                    run = new Run(run.first, index);
                }
            }
            runs.add(run);
        }
        return runs;
    }

    /** Whether chance explains no such run among that many failures. A positive score is for it, a negative one against. */
    boolean isBeyondChance(Run run, IntUnaryOperator scores, int failures) {
        Map<Object, Double> shares = new HashMap<>();
        Map<Long, Double> byTransaction = new HashMap<>();
        int hits = 0;
        int misses = 0;
        for (int index = run.first; index <= run.last; index++) {
            Sample sample = samples.get(index);
            int score = scores.applyAsInt(index);
            if (score > 0) {
                hits++;
                byTransaction.merge(
                        sample.transaction,
                        shares.computeIfAbsent(sample.sort, sort -> shareBeside(run, sort)),
                        Math::min);
            } else if (score < 0) {
                misses++;
            }
        }
        // The likelihood of the samples at their neighbours' rate, against that at the run's own.
        double own = (double) hits / (hits + misses);
        double chance = Math.log(failures) - (misses == 0 ? 0 : misses * Math.log(1 - own));
        for (double share : byTransaction.values()) {
            chance += share > COMMON ? 0 : Math.log(share * CAUTION / own);
        }
        return byTransaction.size() >= FEWEST_TRANSACTIONS && chance < RISK;
    }

    /** The run without the samples at its ends that may have failed as their neighbours do. */
    Run core(Run run, IntUnaryOperator scores) {
        int first = run.first + doubtful(run, scores, run.first, 1);
        int last = run.last - doubtful(run, scores, run.last, -1);
        return first <= last ? new Run(first, last) : run;
    }

    private int doubtful(Run run, IntUnaryOperator scores, int end, int step) {
        int count = 0;
        for (double chance = 1; count <= run.last - run.first; count++) {
            int index = end + count * step;
            List<Integer> beside = neighbours(run, samples.get(index).sort, step < 0);
            int score = scores.applyAsInt(index);
            chance = score < 0
                    ? 1
                    : score == 0 ? chance : beside.isEmpty() ? 0 : chance * failedAmong(beside) / beside.size();
            if (chance < 0.001) {
                break;
            }
        }
        return count;
    }

    /** How often the sort fails on the worse side of the run; one half if nothing tells. */
    private double shareBeside(Run run, Object sort) {
        return Stream.of(neighbours(run, sort, false), neighbours(run, sort, true))
                .filter(side -> !side.isEmpty())
                .mapToDouble(side -> (failedAmong(side) + 1.0) / (side.size() + 2))
                .max()
                .orElse(0.5);
    }

    private List<Integer> neighbours(Run run, Object sort, boolean behind) {
        List<Integer> all = requireNonNull(bySort.get(sort));
        int found = Collections.binarySearch(all, behind ? run.last + 1 : run.first);
        int edge = found < 0 ? -found - 1 : found;
        return behind
                ? all.subList(edge, Math.min(all.size(), edge + NEIGHBOURS))
                : all.subList(Math.max(0, edge - NEIGHBOURS), edge);
    }

    private long failedAmong(List<Integer> indexes) {
        return indexes.stream().filter(index -> samples.get(index).failed).count();
    }
}

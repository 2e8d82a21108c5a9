package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.LongMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the stretches that a Replicat never applied. Such a stretch holds no failure, so it ends before the next one. A row
 * that arrives in it is missing when it is changed after that, and a row that is changed without an error refutes it.
 */
final class SkippedRuns implements Consumer<Touch> {

    /** About how many rows are followed. They are spread evenly over the gaps between the missing ones. */
    private static final int FOLLOWED_ROWS = 1_000_000;

    /** Each round can uncover one more stretch whose rows were changed in a later one. */
    private static final int ROUNDS = 5;

    /**
     * All are places.
     *
     * @param missing the arrivals of its missing rows
     * @param first the first of those that is not there by chance
     * @param last the last such
     * @param present how many of its rows were changed later without an error
     * @param after where the Replicat was last seen applying before it, or -1
     * @param before where it was next seen
     */
    record Found(List<Long> missing, long first, long last, int present, long after, long before) {

        boolean mayHold(long place) {
            return place > after && place < before;
        }
    }

    /** A row since it came to its key. */
    private static final class Arrival {
        final long place;
        final long transaction;
        final String table;
        final boolean missing;

        /** The last change that raised no error, and the last such that has a failure between itself and that one. */
        long lastGood;

        long earlierGood;

        int failuresBeforeLastGood;
        boolean ended;

        /** Whether a later change proves that it was applied. */
        boolean applied;

        Arrival(long place, long transaction, String table, boolean missing, int failuresBefore) {
            this.place = place;
            this.transaction = transaction;
            this.table = table;
            this.missing = missing;
            this.lastGood = place;
            this.earlierGood = place;
            this.failuresBeforeLastGood = failuresBefore;
        }
    }

    private final long[] failures;
    private final long[] missing;
    private final int rowsInEachGap;
    private final List<Arrival> arrivals = new ArrayList<>();
    private final LongMap byKey = new LongMap();
    private final NavigableSet<Long> applied = new TreeSet<>();
    private int failuresPassed;
    private int missingPassed;
    private int rowsInGap;

    /**
     * Takes what the failures show.
     *
     * @param failures the place of every failure, sorted
     * @param missing where the missing rows arrived, sorted
     * @param olderMissing the table of each missing row that is older than the trail
     */
    SkippedRuns(long[] failures, long[] missing, List<String> olderMissing) {
        this.failures = failures;
        this.missing = missing;
        this.rowsInEachGap = Math.max(10, FOLLOWED_ROWS / (missing.length + 1));
        for (String table : olderMissing) {
            Arrival older = new Arrival(-1, -1, table, true, 0);
            older.lastGood = older.earlierGood = Long.MAX_VALUE;
            arrivals.add(older);
        }
    }

    /** Whether enough missing rows arrived between two failures for the trail to be worth reading. */
    boolean mayFindAny() {
        int span = Runs.FEWEST_TRANSACTIONS - 1;
        return IntStream.range(span, missing.length)
                .anyMatch(index -> failuresBefore(missing[index]) == failuresBefore(missing[index - span]));
    }

    @Override
    public void accept(Touch touch) {
        long place = touch.place();
        while (failuresPassed < failures.length && failures[failuresPassed] < place) {
            failuresPassed++;
        }
        while (missingPassed < missing.length && missing[missingPassed] < place) {
            missingPassed++;
            rowsInGap = 0;
        }
        if (touch.oldKey() == Touch.NO_KEY || failuresPassed == failures.length) {
            return;
        }
        boolean fails = failures[failuresPassed] == place;
        long index = byKey.get(touch.oldKey());
        if (index != LongMap.ABSENT) {
            follow(arrivals.get((int) index), touch, fails);
        }
        boolean isMissing = missingPassed < missing.length && missing[missingPassed] == place;
        if (touch.brings() && !fails && (isMissing || rowsInGap++ < rowsInEachGap)) {
            byKey.put(touch.newKey(), arrivals.size());
            arrivals.add(new Arrival(place, touch.transaction(), touch.table(), isMissing, failuresPassed));
        }
    }

    private void follow(Arrival row, Touch touch, boolean fails) {
        // An insert that comes again and fails shows the row as well as an update that succeeds.
        boolean inserts = touch.operation() == Operation.INSERT;
        row.ended |= fails != inserts || touch.operation() == Operation.UPSERT;
        if (!row.ended) {
            row.earlierGood = row.failuresBeforeLastGood == failuresPassed ? row.earlierGood : row.lastGood;
            row.lastGood = touch.place();
            row.failuresBeforeLastGood = failuresPassed;
        }
        row.ended |= touch.oldKey() != touch.newKey() || touch.operation() == Operation.DELETE;
    }

    /** In trail order. */
    List<Found> finish() {
        List<Found> found = List.of();
        for (int round = 0, known = -1; round < ROUNDS && found.size() > known; round++) {
            known = found.size();
            markApplied(found);
            found = find(
                    arrivals.stream().filter(row -> row.missing || row.applied).toList(), found);
        }
        arrivals.stream().filter(row -> row.applied).forEach(row -> applied.add(row.place));
        return found;
    }

    /** After {@link #finish}: whether the Replicat was certainly applying somewhere from one place to the other. */
    boolean appliedBetween(long from, long to) {
        return failuresBefore(from) != failuresBefore(to)
                || !applied.subSet(from, true, to, true).isEmpty();
    }

    /** Goes backwards, since a row that was applied also ends any stretch before it. It takes two, as one may have been repaired. */
    private void markApplied(List<Found> skipped) {
        long limit = Long.MAX_VALUE;
        boolean nextWasApplied = false;
        for (int index = arrivals.size() - 1; index >= 0; index--) {
            Arrival row = arrivals.get(index);
            limit = Math.min(limit, failures[failuresBefore(row.place)]);
            row.applied = (skipped.stream().anyMatch(run -> run.mayHold(row.lastGood)) ? row.earlierGood : row.lastGood)
                    > limit;
            limit = row.applied && nextWasApplied ? row.place : limit;
            nextWasApplied = row.applied || (nextWasApplied && !row.missing);
        }
    }

    /** The rows of a stretch that is known already say nothing of how often rows go missing beside another. */
    private List<Found> find(List<Arrival> rows, List<Found> known) {
        Runs runs = new Runs(rows.stream()
                .map(row -> new Runs.Sample(
                        row.table,
                        row.transaction,
                        row.missing && known.stream().noneMatch(run -> run.mayHold(row.place))))
                .toList());
        IntUnaryOperator scores = index -> rows.get(index).applied ? -4 : 1;
        List<Found> found = new ArrayList<>();
        for (int first = 0, next = 0; first < rows.size(); first = next) {
            int passed = failuresBefore(rows.get(first).place);
            while (next < rows.size() && rows.get(next).place < failures[passed]) {
                next++;
            }
            for (Runs.Run run : Runs.best(new Runs.Run(first, next - 1), scores, 12)) {
                List<Arrival> inside = rows.subList(run.first(), run.last() + 1);
                // The first rows of one table are also missing together if that table was emptied.
                boolean mayBeEmptied = run.first() == 0
                        && passed == 0
                        && inside.stream().allMatch(row -> row.table.equals(inside.get(0).table));
                if (!mayBeEmptied && runs.isBeyondChance(run, scores, missing.length)) {
                    Runs.Run core = runs.core(run, scores);
                    found.add(new Found(
                            inside.stream()
                                    .filter(row -> !row.applied)
                                    .map(row -> row.place)
                                    .toList(),
                            rows.get(core.first()).place,
                            rows.get(core.last()).place,
                            (int) inside.stream().filter(row -> row.applied).count(),
                            run.first() > first
                                    ? rows.get(run.first() - 1).place
                                    : passed > 0 ? failures[passed - 1] : -1,
                            run.last() + 1 < next ? rows.get(run.last() + 1).place : failures[passed]));
                }
            }
        }
        return found;
    }

    private int failuresBefore(long place) {
        int found = Arrays.binarySearch(failures, place);
        return found < 0 ? -found - 1 : found;
    }
}

package io.ggtrail.cli.explain;

import io.ggtrail.format.change.Change;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The changes that fit an exception: all are counted, and the first few kept. */
final class Candidates {
    static final int MAX_KEPT = 20;

    private final Deque<Change> kept = new ArrayDeque<>(1);
    private volatile long count;

    /** Whether one fits by its table and operation alone, which doesn't make it the record. */
    boolean vague;

    /** Workers may ask, to spare a copy that would not be kept. */
    boolean isFull() {
        return count > MAX_KEPT;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread adds.
    void add(Change change) {
        if (count++ < MAX_KEPT) {
            kept.add(change);
        }
    }

    /** With {@code keepLast}, it is the last few that are kept. */
    void add(Change change, boolean keepLast) {
        add(change);
        if (keepLast && isFull()) {
            kept.removeFirst();
            kept.add(change);
        }
    }

    /** A single candidate is the record, unless {@code others} says that there may be more outside what was read. */
    Placement placement(String why, boolean others) {
        if (count == 1 && !others && !vague) {
            return new Placement(
                    Placement.Status.RELOCATED, kept.getFirst(), List.of(), why + "; one record fits what it says");
        }
        String fitting = count == 0
                ? "no record fits"
                : isFull()
                        ? "more than " + MAX_KEPT + " records fit"
                        : (others ? "at least " : "") + count + (count == 1 ? " record fits" : " records fit");
        return new Placement(
                Placement.Status.NOT_FOUND, null, List.copyOf(kept), why + "; " + fitting + " what it says");
    }
}

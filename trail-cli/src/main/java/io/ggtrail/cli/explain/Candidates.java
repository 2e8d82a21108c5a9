package io.ggtrail.cli.explain;

import io.ggtrail.format.change.Change;
import java.util.ArrayList;
import java.util.List;

/** The changes that fit an exception, as far as they are kept. */
final class Candidates {

    static final int MAX_LISTED = 20;

    private final List<Change> kept = new ArrayList<>(1);
    private volatile boolean full;

    /** Whether a single one need not be the record: it fits by too little, or others may lie in what was not read. */
    boolean vague;

    /** Workers may ask, to spare a copy that would not be kept. */
    boolean isFull() {
        return full;
    }

    void add(Change change) {
        if (kept.size() < MAX_LISTED) {
            kept.add(change);
        } else {
            full = true;
        }
    }

    /** Likeliest first. {@code more} says that not all that fit are among them. */
    void addAll(List<Change> changes, boolean more) {
        kept.addAll(changes);
        full = full || more;
    }

    /** A single candidate is the record, unless {@code others} says that there may be more outside what was read. */
    Placement placement(String why, boolean others) {
        int count = kept.size();
        if (count == 1 && !others && !vague) {
            return new Placement(
                    Placement.Status.RELOCATED,
                    kept.get(0),
                    List.of(),
                    why + "; one record fits what is known of the failure");
        }
        String fitting = count == 0
                ? "no record fits"
                : full
                        ? "more than " + MAX_LISTED + " records fit"
                        : (others ? "at least " : "") + count + (count == 1 ? " record fits" : " records fit");
        return new Placement(
                Placement.Status.NOT_FOUND,
                null,
                List.copyOf(kept),
                why + "; " + fitting + " what is known of the failure");
    }
}

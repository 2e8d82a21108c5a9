package io.ggtrail.format.scan;

/** Whether a change is selected. */
public enum Verdict {
    NO,
    /** The change lacks what the selection asks about. */
    UNKNOWN,
    YES;

    static Verdict of(boolean holds) {
        return holds ? YES : NO;
    }

    Verdict and(Verdict other) {
        return compareTo(other) <= 0 ? this : other;
    }

    Verdict or(Verdict other) {
        return compareTo(other) >= 0 ? this : other;
    }
}

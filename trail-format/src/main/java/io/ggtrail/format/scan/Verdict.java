package io.ggtrail.format.scan;

/** Whether a change is selected. */
@SuppressWarnings("EnumOrdinal") // compareTo checks classes, at several times the cost.
public enum Verdict {
    NO,
    /** The change lacks what the selection asks about. */
    UNKNOWN,
    YES;

    static Verdict of(boolean holds) {
        return holds ? YES : NO;
    }

    Verdict and(Verdict other) {
        return ordinal() <= other.ordinal() ? this : other;
    }

    Verdict or(Verdict other) {
        return ordinal() >= other.ordinal() ? this : other;
    }
}

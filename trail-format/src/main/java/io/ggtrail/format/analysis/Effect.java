package io.ggtrail.format.analysis;

/** Whether a change counts in the history of its row. */
public enum Effect {
    /** It is the first copy of a whole, committed transaction. */
    APPLIED,
    /** An earlier copy of its transaction is in the trail. */
    COPY,
    /** It never committed. */
    ABANDONED,
    /** The trail ends inside its transaction. */
    OPEN,
    /** The start or the end of its transaction is lost. */
    HALF,
    /** It comes after work that the source committed later, and no earlier copy of it is at hand. */
    LATE;

    /** Whether the source made it, though the trail can't show what the row was afterwards. */
    boolean isUncertain() {
        return this == OPEN || this == HALF || this == LATE;
    }
}

package io.ggtrail.format.record;

import java.util.Locale;

/** How a change's transaction ends. */
public enum TransactionState {
    COMMITTED,
    /** A restart marker cuts it off or an abort record ends it, so it was never applied. */
    ABANDONED,
    /** The trail ends inside it. */
    OPEN,
    /** Damage, a missing file or another transaction comes before its end, or transactions interleave there. */
    UNKNOWN;

    private final String label = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return label;
    }
}

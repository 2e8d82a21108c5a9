package io.ggtrail.format.analysis;

import io.ggtrail.format.Csn;
import org.jspecify.annotations.Nullable;

/** The CSNs from one to another, with both. */
final class CsnSpan {
    final String low;

    /** Null for no end. */
    final @Nullable String high;

    private final long lowNumber;
    private final long highNumber;

    CsnSpan(String low, @Nullable String high) {
        this.low = low;
        this.high = high;
        this.lowNumber = Csn.number(low);
        this.highNumber = high == null ? Long.MAX_VALUE : Csn.number(high);
    }

    /** Whether a {@link Csn#number} can be held against it. */
    boolean isNumeric() {
        return (lowNumber | highNumber) >= 0;
    }

    /** -1 below it, 0 inside and 1 above. */
    int compare(long csn) {
        return csn < lowNumber ? -1 : csn > highNumber ? 1 : 0;
    }

    int compare(String csn) {
        return Csn.compare(csn, low) < 0 ? -1 : high != null && Csn.compare(csn, high) > 0 ? 1 : 0;
    }
}

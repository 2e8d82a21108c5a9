package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that two trails don't have alike. B was made from A.
 *
 * @param kind how they differ
 * @param csn its CSN
 * @param xid its XID
 * @param time its commit time
 * @param changes how many it has in the trail that {@code last} is in
 * @param a where it starts in A
 * @param b where it starts in B; for a repeat, the later copy
 * @param last its last change: in A if it is missing or altered, else in B
 * @param number its place among the transactions of that trail, good only for telling neighbours
 */
public record Difference(
        Kind kind,
        String csn,
        @Nullable String xid,
        long time,
        long changes,
        @Nullable Position a,
        @Nullable Position b,
        Position last,
        long number) {
    /** The ways to differ. */
    public enum Kind {
        /** B lacks it. */
        MISSING,
        /** Both have it, with other changes. */
        ALTERED,
        /** A lacks it. */
        EXTRA,
        /** B has it more often than A. */
        REPEATED;

        /** Whether such a transaction is described by its place in A. */
        public boolean isOfA() {
            return this == MISSING || this == ALTERED;
        }
    }

    /** Where it starts, in the trail that {@code last} is in. */
    public Position start() {
        return requireNonNull(kind.isOfA() ? a : b);
    }

    /** Whether it comes straight behind the other, and differs in the same way. */
    public boolean continues(Difference earlier) {
        return kind == earlier.kind && number == earlier.number + 1;
    }
}

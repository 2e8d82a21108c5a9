package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Csn;
import io.ggtrail.format.change.Transaction;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The highest CSN so far. Different transactions can share a CSN, so it also knows which of them it has seen. */
final class HighWater {
    private Set<@Nullable String> xids = new HashSet<>();
    private @Nullable String csn;

    @Nullable
    String csn() {
        return csn;
    }

    /** Takes in a transaction that has a CSN. False if that is below the mark, or the transaction was seen at it. */
    boolean advance(Transaction transaction) {
        int order = csn == null ? 1 : Csn.compare(requireNonNull(transaction.csn()), csn);
        if (order > 0) {
            csn = transaction.csn();
            xids = new HashSet<>(2);
        }
        return order >= 0 && xids.add(transaction.xid());
    }
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * A run of transactions that go back over CSNs which the trail had passed.
 *
 * @param first its first transaction
 * @param last its last
 * @param transactions how many it has
 * @param firstCopy where the earlier copy of {@code first} starts; null if these have no earlier copy at hand
 * @param mayRepeatUnseen for a run without earlier copies, whether those may be in a part that is purged or lost
 */
public record Overlap(
        Transaction first,
        Transaction last,
        long transactions,
        @Nullable Position firstCopy,
        boolean mayRepeatUnseen) {}

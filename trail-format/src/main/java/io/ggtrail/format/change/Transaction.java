package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction's first record says for all of its changes.
 *
 * @param start where that record is; if it was not seen, where the first record that was seen is
 * @param startSeen whether the first record was seen
 * @param csn the commit sequence number, as the source writes it
 * @param xid the source's id for the transaction
 * @param whyNoCsn the reason when {@code csn} is null
 */
public record Transaction(
        Position start,
        boolean startSeen,
        @Nullable String csn,
        @Nullable String xid,
        @Nullable String whyNoCsn) {}

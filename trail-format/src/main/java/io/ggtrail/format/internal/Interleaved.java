package io.ggtrail.format.internal;

import io.ggtrail.format.Problem;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import org.jspecify.annotations.Nullable;

/** What a trail's begin, prepared and abort records (markers) say of its rows. Threads may share it. */
public interface Interleaved {
    /** Whether any reader has come upon a marker so far. */
    boolean isMarked();

    /** Looks for markers near a file. A reader calls this before it asks about that file's rows. */
    void enter(long seqno);

    /** Abandoned or unknown for a row that markers concern; null where its TransInd decides. */
    @Nullable
    TransactionState stateAt(long seqno, long rba);

    /** Whether several transactions may be open at a row, so that it need not belong to the one that began last. */
    boolean mixesAt(long seqno, long rba);

    /** A problem if this marker concerns rows that a reader may have called committed before any marker was seen. */
    @Nullable
    Problem seenTooLate(TrailRecord marker);
}

package io.ggtrail.format.scan;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TrailRecord;

/**
 * What a scan makes of one stretch of the trail. One worker at a time fills it; then it is delivered on the thread
 * that runs the scan, in trail order.
 */
public interface Batch {
    /** Takes nothing, for a scan that is run for what it meets on the way. */
    Batch NOTHING = new Batch() {
        @Override
        public boolean skim(PlainChange change) {
            return true;
        }

        @Override
        public void add(ChangeCursor change) {}

        @Override
        public long weight() {
            return 0;
        }

        @Override
        public boolean deliver() {
            return true;
        }
    };

    /**
     * Takes or rules out a change by its frames alone, which is several times as fast as decoding it. Returns false, having
     * taken nothing, to get it through {@link #add}. Any change may go there without being offered here first.
     */
    default boolean skim(PlainChange change) {
        return false;
    }

    /** Takes the cursor's current change, which is valid only during the call. */
    void add(ChangeCursor change);

    /** See {@link io.ggtrail.format.change.TrailListener#otherRecord}. */
    default void addOther(TrailRecord record) {}

    /** About how much heap it holds. A scan reads ahead only while waiting batches weigh little. */
    long weight();

    /** Hands over the result, and returns whether the scan should go on. */
    boolean deliver();
}

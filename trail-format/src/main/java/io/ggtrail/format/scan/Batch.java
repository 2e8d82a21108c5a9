package io.ggtrail.format.scan;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.record.TrailRecord;

/**
 * What a scan makes of one stretch of the trail. One worker at a time fills it; then it is delivered on the thread
 * that runs the scan, in trail order.
 */
public interface Batch {
    /** Takes nothing, for a scan that is run for what it meets on the way. */
    Batch NOTHING = new Batch() {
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

    /** Takes the cursor's current change, which is valid only during the call. */
    void add(ChangeCursor change);

    /** See {@link io.ggtrail.format.change.TrailListener#otherRecord}. */
    default void addOther(TrailRecord record) {}

    /** About how much heap it holds. A scan reads ahead only while waiting batches weigh little. */
    long weight();

    /** Hands over the result, and returns whether the scan should go on. */
    boolean deliver();
}

package io.ggtrail.format.scan;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Table;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a scan makes of one stretch of the trail. One worker at a time fills it; then it is delivered on the thread
 * that runs the scan, in trail order.
 */
public interface Batch {
    /** Takes nothing, for a scan that is run for what it meets on the way. */
    Batch NOTHING = new Batch() {
        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return PlainChange.ANY;
        }

        @Override
        public Interest interest() {
            return Interest.NOTHING;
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
     * What takes or rules out a change of that table by its frames alone, which is several times as fast as decoding it.
     * It returns false, having taken nothing, to get the change through {@link #add}; any change may go there without
     * being offered to it first. Null sends the next change there, and asks again for the one after.
     */
    default @Nullable Predicate<PlainChange> sieve(Table table) {
        return null;
    }

    /** What an index may keep from the scan's batches; null if they must see every change. One of them is asked. */
    default @Nullable Interest interest() {
        return null;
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

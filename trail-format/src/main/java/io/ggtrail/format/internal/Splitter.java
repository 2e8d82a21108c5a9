package io.ggtrail.format.internal;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;

/**
 * Shares the rest of a cursor's file among threads. Each thread surveys a part by itself; the parts are then handed over
 * in order, which takes the cursor through them without touching their plain changes again.
 */
public interface Splitter {
    /** A stretch of the file. */
    interface Part extends AutoCloseable {
        /** Checks its frames. Any number of parts may do that at once. */
        void survey();

        /** A cursor over its changes. Call it for one part at a time, in order. */
        ChangeCursor handOver(TrailListener listener);

        /** Call it after closing the part's cursor. */
        @Override
        void close();
    }

    /** Whether another part is left. After the last, the cursor itself reads on. */
    boolean hasPart(int bytes);

    Part nextPart(int bytes);
}

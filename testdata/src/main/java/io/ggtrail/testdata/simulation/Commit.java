package io.ggtrail.testdata.simulation;

import java.time.Instant;
import java.util.List;

/**
 * A transaction of the source.
 *
 * @param number its place among them, from 0
 * @param csn its CSN, which its neighbour may share
 * @param time when it committed
 * @param events what it did
 * @param captured whether Extract saw it
 * @param rows every row of the source after it
 */
public record Commit(int number, long csn, Instant time, List<Event> events, boolean captured, List<SourceRow> rows) {
    public String xid() {
        return "7.3." + (1000 + number);
    }
}

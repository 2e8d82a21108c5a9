package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import java.util.List;

/**
 * One writing of a transaction into a trail.
 *
 * @param commit the transaction
 * @param copy whether it was written whole before
 * @param abandoned whether a restart cut it off
 * @param start where the writer stood before it
 * @param changes what was written of it
 */
public record Delivery(Commit commit, boolean copy, boolean abandoned, Position start, List<Sent> changes) {
    /**
     * One change in a trail.
     *
     * @param event what the source did
     * @param from where the writer stood before it and its table's definition
     * @param position where a Replicat says it is
     */
    public record Sent(Event event, Position from, Position position) {}
}

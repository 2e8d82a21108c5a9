package io.ggtrail.format.scan;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;

/**
 * The positions that a scan covers. A change is inside if any of its records is.
 *
 * @param from inclusive
 * @param to inclusive
 */
public record Range(Position from, Position to) {
    public static final Range ALL = new Range(Position.START, Position.END);

    public Range {
        if (from.isAfter(to)) {
            throw new TrailException("the range starts at " + from + ", after its end at " + to);
        }
    }

    public boolean isAll() {
        return from.equals(Position.START) && to.equals(Position.END);
    }

    boolean holds(Position position) {
        return !position.isBefore(from) && !position.isAfter(to);
    }

    /** For a change that doesn't start behind the range. The plain comparisons spare most changes an object. */
    public boolean holds(ChangeCursor change) {
        return change.seqno() > from.seqno()
                || (change.rba() >= from.rba() && change.seqno() == from.seqno())
                || !change.lastPosition().isBefore(from);
    }

    public boolean startsAfter(PlainChange change) {
        return change.seqno() < from.seqno() || (change.seqno() == from.seqno() && change.rba() < from.rba());
    }

    public boolean endsBefore(PlainChange change) {
        return change.seqno() > to.seqno() || (change.seqno() == to.seqno() && change.firstRba() > to.rba());
    }

    public boolean endsBefore(ChangeCursor change) {
        return change.seqno() >= to.seqno() && change.firstPosition().isAfter(to);
    }

    boolean touches(Problem problem) {
        return !problem.from().isAfter(to) && (problem.to().isAfter(from) || holds(problem.from()));
    }
}

package io.ggtrail.format.change;

import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.record.TrailRecord;

/** Hears what a {@link ChangeCursor} meets between changes. */
@FunctionalInterface
public interface TrailListener {
    /** Ignores problems, for a reader whose range another reports on. */
    TrailListener SILENT = problem -> {};

    /** Throws at damage or a missing file, for callers that want all or nothing. */
    TrailListener STRICT = problem -> {
        if (problem.hidesChanges()) {
            throw new TrailException(
                    problem.kind() == Problem.Kind.GAP ? TrailException.Kind.NOT_THERE : TrailException.Kind.DAMAGE,
                    problem.from(),
                    problem.message());
        }
    };

    void problem(Problem problem);

    /** A record that is part of no change: metadata, a marker, a sequence, an unknown type, a LOB fragment with no row. */
    default void otherRecord(TrailRecord record) {}
}

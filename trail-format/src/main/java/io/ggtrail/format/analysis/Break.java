package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * A place where a row may have changed in a way that the trail doesn't show.
 *
 * @param kind why
 * @param position where
 * @param problem what the reader met, for {@link Kind#LOST}
 * @param change the change at that place, for every other kind
 */
public record Break(
        Kind kind,
        Position position,
        @Nullable Problem problem,
        @Nullable Change change) {
    /** The reasons. */
    public enum Kind {
        /** Damage, a missing file, or the missing part of a transaction. */
        LOST,
        /** A change to the table whose key cannot be read. */
        UNREADABLE,
        /** DDL that may remove or bring rows, or a definition with other key columns. */
        TABLE_CHANGE,
        /** A change to the key in a transaction that is not whole. */
        UNFINISHED,
        /** A change to the key that is {@link Effect#LATE}. */
        OUT_OF_ORDER,
        /** Two rows may have held the key, and nothing tells which of them the change touched. */
        AMBIGUOUS
    }

    static Break of(Problem problem) {
        return new Break(Kind.LOST, problem.from(), problem, null);
    }

    static Break of(Kind kind, Change change) {
        return new Break(kind, change.position(), null, change);
    }

    static Break of(Effect effect, Change change) {
        return of(effect == Effect.LATE ? Kind.OUT_OF_ORDER : Kind.UNFINISHED, change);
    }
}

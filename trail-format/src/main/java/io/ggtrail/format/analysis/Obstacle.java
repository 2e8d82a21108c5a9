package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;

/**
 * Why a script must not run the statement for a change.
 *
 * @param kind the reason
 * @param position the change or the transaction that is in the way
 */
public record Obstacle(Kind kind, Position position) {
    /** The reasons. */
    public enum Kind {
        /** The change is not {@link Effect#APPLIED}. */
        NO_EFFECT,
        /** Its statement changes keys in a circle, or nothing tells its rows apart. */
        UNORDERED_SHIFT,
        /** A key change that the script leaves out has to come first. */
        KEY_CHANGE_LEFT_OUT,
        /** A later change to the row is not undone. */
        LATER_CHANGE,
        /** A later truncate, DDL, new definition or unreadable change may concern any row of the table. */
        LATER_TABLE_CHANGE
    }
}

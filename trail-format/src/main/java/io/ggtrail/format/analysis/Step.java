package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Table;
import org.jspecify.annotations.Nullable;

/** A change on its way into a script, or one that the script must allow for. */
public final class Step {
    /**
     * What a script has for a change, written before anyone knows whether it may run.
     *
     * @param text the statement
     * @param flaw why there is no statement to run, if there is none
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Draft(byte[] text, @Nullable String flaw) {}

    /** Which rows of its table it may touch. */
    enum Reach {
        NO_ROW,
        ITS_KEYS,
        ANY_ROW
    }

    final Reach reach;
    long oldKey;
    long newKey;

    /** The change itself, if it changes its row's key. */
    @Nullable
    Change move;

    /** For undo, the definition that a row's change was made under. */
    @Nullable
    Table definition;

    /** The key change that frees its new key, if that one is not selected. */
    @Nullable
    Position awaits;

    /** Null if it is not selected. */
    @Nullable
    Draft draft;

    @Nullable
    Obstacle obstacle;

    Effect effect;

    private final Position position;
    private final Position transaction;
    private final String table;

    Step(Position position, Position transaction, String table, Effect effect, Reach reach) {
        this.position = position;
        this.transaction = transaction;
        this.table = table;
        this.effect = effect;
        this.reach = reach;
    }

    public Position position() {
        return position;
    }

    /** Where its transaction starts. */
    public Position transaction() {
        return transaction;
    }

    public String table() {
        return table;
    }

    public Effect effect() {
        return effect;
    }

    public Draft draft() {
        return requireNonNull(draft);
    }

    /** Null if nothing is in the way of its statement. */
    public @Nullable Obstacle obstacle() {
        return effect == Effect.APPLIED ? obstacle : new Obstacle(Obstacle.Kind.NO_EFFECT, transaction);
    }

    void obstruct(Obstacle.Kind kind, Position cause) {
        obstacle = obstacle == null ? new Obstacle(kind, cause) : obstacle;
    }

    /** Whether the script will run its statement. */
    boolean runs() {
        return draft != null && draft.flaw == null && obstacle() == null;
    }

    /** Whether the source may have made it here. */
    boolean counts() {
        return effect == Effect.APPLIED || effect.isUncertain();
    }
}

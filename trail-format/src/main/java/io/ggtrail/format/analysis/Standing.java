package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import org.jspecify.annotations.Nullable;

/** Where the row of a change stood at a Replicat's checkpoint. */
public sealed interface Standing {
    /**
     * The row was there, and the checkpoint lies after the change.
     *
     * @param last its last change before the checkpoint
     * @param row its values, as far as they are known
     * @param made its insert; null if it is older than the trail
     */
    record After(Change last, Row row, @Nullable Change made) implements Standing {}

    /**
     * The row was there, and the checkpoint lies before the change.
     *
     * @param row as its first change after the checkpoint found it
     * @param made its insert; null if it is older than the trail
     */
    record Before(PriorRow row, @Nullable Change made) implements Standing {}

    /**
     * The row was gone by then.
     *
     * @param removal what removed it
     */
    record Removed(Change removal) implements Standing {}

    /**
     * The row came later.
     *
     * @param first the first change that shows it
     */
    record NotYetMade(Change first) implements Standing {}

    /**
     * The trail can't tell.
     *
     * @param cause the break between the change and the checkpoint
     */
    record Unknown(Break cause) implements Standing {}
}

package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one key at a place in the trail.
 *
 * @param last the change that left a row with this key, or else the one that last removed one; null if there is none
 * @param held whether a row has the key
 * @param row that row, if its values are known
 * @param doubt why neither can be relied on, if a break came after {@code last}
 */
public record KeyState(
        @Nullable Change last,
        boolean held,
        @Nullable Row row,
        @Nullable Break doubt) {
    static final KeyState UNSEEN = new KeyState(null, false, null, null);

    KeyState doubted(Break cause) {
        return new KeyState(last, held, row, cause);
    }

    /** Whether the trail shows that no row has the key. */
    public boolean isVacant() {
        return last != null && !held && doubt == null;
    }
}

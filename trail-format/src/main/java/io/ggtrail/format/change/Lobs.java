package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import java.util.List;

/**
 * The LOB fragments that follow a row. Their inner layout is not published, so they are only counted.
 *
 * @param count how many there are
 * @param bytes the size of their data
 * @param positions where they are, for the first {@link #MAX_POSITIONS}
 */
public record Lobs(long count, long bytes, List<Position> positions) {
    public static final int MAX_POSITIONS = 1000;
}

package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stretches of a trail that begin, prepared and abort records concern. Filled by one walk, and then only read. */
final class MarkedRanges {
    /**
     * @param to exclusive
     * @param lacksBegin whether it reaches back from a marker whose begin is not in the trail
     */
    record Range(Position from, Position to, TransactionState state, boolean lacksBegin) {}

    private final NavigableMap<Position, Range> ranges = new TreeMap<>();
    private final NavigableMap<Position, Position> mixed = new TreeMap<>();

    /** Replaces the ranges that it reaches back over. */
    void add(Range range) {
        ranges.tailMap(range.from).clear();
        ranges.put(range.from, range);
    }

    void addMixed(Position from, Position to) {
        mixed.put(from, to);
    }

    @Nullable
    Range at(Position position) {
        Map.Entry<Position, Range> last = ranges.floorEntry(position);
        return last != null && position.isBefore(last.getValue().to) ? last.getValue() : null;
    }

    boolean mixesAt(Position position) {
        Map.Entry<Position, Position> last = mixed.floorEntry(position);
        return last != null && position.isBefore(last.getValue());
    }
}

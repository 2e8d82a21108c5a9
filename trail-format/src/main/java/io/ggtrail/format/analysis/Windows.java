package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.scan.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The parts of a trail that the search for incidents looks at, as ranges of {@link Touch} places. */
final class Windows {
    /** Failures that lie further apart than this, which is some 50,000 changes, are not of one replay. */
    private static final long LONGEST_LULL = 16 << 20;

    /** Enough for the neighbours that a run is held against. */
    private static final long MARGIN = 512 << 10;

    private final NavigableMap<Long, Long> ranges = new TreeMap<>();

    /** Where each file would start if the trail were one. */
    private final NavigableMap<Long, Long> seqnoByOffset = new TreeMap<>();

    private final Map<Long, Long> offsetBySeqno = new HashMap<>();

    /** A compressed file doesn't tell its size, so in a trail with one, distances are not known. */
    private final boolean measurable;

    Windows(Trail trail) {
        long offset = 0;
        for (TrailFile file : trail.files()) {
            seqnoByOffset.put(offset, file.seqno());
            offsetBySeqno.put(file.seqno(), offset);
            offset += file.storedSize();
        }
        measurable = trail.files().stream().allMatch(TrailFile::isRandomAccess);
    }

    void add(long from, long to) {
        Map.Entry<Long, Long> before = ranges.floorEntry(from);
        long start = before != null && before.getValue() >= from ? before.getKey() : from;
        NavigableMap<Long, Long> swallowed = ranges.subMap(start, true, to, true);
        long end = swallowed.isEmpty() ? to : Math.max(to, swallowed.lastEntry().getValue());
        swallowed.clear();
        ranges.put(start, end);
    }

    /** Adds each cluster of those places that could be a replay. They are sorted. */
    void addClusters(long[] places) {
        for (int first = 0, last = 0; first < places.length; first = ++last) {
            while (last + 1 < places.length
                    && (!measurable || offsetOf(places[last + 1]) - offsetOf(places[last]) <= LONGEST_LULL)) {
                last++;
            }
            if (last - first + 1 >= Runs.FEWEST_TRANSACTIONS) {
                add(
                        measurable ? placeAt(offsetOf(places[first]) - MARGIN) : 0,
                        measurable ? placeAt(offsetOf(places[last]) + MARGIN) : places[last]);
            }
        }
    }

    private long offsetOf(long place) {
        Position position = Touch.positionOf(place);
        return requireNonNull(offsetBySeqno.get(position.seqno())) + position.rba();
    }

    private long placeAt(long offset) {
        Map.Entry<Long, Long> file = seqnoByOffset.floorEntry(Math.max(0, offset));
        return Touch.placeOf(new Position(file.getValue(), Math.max(0, offset) - file.getKey()));
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    /** Whether it has any place from one to the other. */
    boolean touch(long from, long to) {
        Map.Entry<Long, Long> range = ranges.floorEntry(to);
        return range != null && range.getValue() >= from;
    }

    boolean covers(long from, long to) {
        Map.Entry<Long, Long> range = ranges.floorEntry(from);
        return range != null && range.getValue() >= to;
    }

    /** From its first place to its last, but not outside those two. */
    Range within(Position earliest, Position latest) {
        Position from = Touch.positionOf(ranges.firstKey());
        Position to = Touch.positionOf(ranges.lastEntry().getValue());
        return new Range(from.isBefore(earliest) ? earliest : from, to.isAfter(latest) ? latest : to);
    }
}

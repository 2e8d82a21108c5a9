package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The skipped ranges of one file that could have held metadata, and which definitions that leaves in force. */
final class HiddenDefinitions {
    private static final int MAX_RANGES = 500_000;

    /** Beyond this many ranges between a definition and a row, looking at each for every row would be quadratic. */
    private static final int MAX_WEIGHED = 32;

    /** The frame, a name of one character and the tokens around a definition's columns. */
    private static final int DEFINITION_OVERHEAD = FrameCheck.SMALLEST_FRAME + 2 + 4 + 4 + 4 + 2;

    /** By RBA, how many columns a definition hidden in each range could have. */
    private final NavigableMap<Long, Long> ranges = new TreeMap<>();

    private volatile long last = -1;
    private long indexesSureTo = Long.MAX_VALUE;

    /** Notes a range of which {@code unaccounted} bytes may have been metadata. A look ahead may get here first. */
    synchronized void add(TrailFile file, long rba, long unaccounted) {
        indexesSureTo = unaccounted > FrameCheck.SMALLEST_FRAME ? Math.min(indexesSureTo, rba) : indexesSureTo;
        long columns = (unaccounted - DEFINITION_OVERHEAD) / Metadata.SMALLEST_COLUMN;
        if (columns > 0) {
            if (ranges.size() == MAX_RANGES) {
                throw new TrailException(
                        TrailException.Kind.LIMIT,
                        new Position(file.seqno(), rba),
                        file + " has more than " + MAX_RANGES + " damaged ranges by RBA " + rba
                                + ", which is the limit");
            }
            ranges.put(rba, columns);
            last = Math.max(last, rba);
        }
    }

    /** Whether no range follows this RBA: the quick test, which every row of a sound file passes. */
    boolean endBefore(long rba) {
        return last < rba;
    }

    /** Whether every table index in use up to here is known, as a reference's own index depends on that. */
    synchronized boolean spareIndexesTo(long rba) {
        return rba <= indexesSureTo;
    }

    /** The RBA of a range that may hide a newer definition for the record than the one at {@code definedAt}, or -1. */
    synchronized long hiding(long definedAt, TrailRecord record) {
        long hiddenColumns = 0;
        long widest = -1;
        Iterator<Map.Entry<Long, Long>> between =
                ranges.subMap(definedAt, record.rba).entrySet().iterator();
        for (int weighed = 0; between.hasNext() && hiddenColumns < Table.MAX_COLUMNS; weighed++) {
            Map.Entry<Long, Long> range = between.next();
            long columns = weighed < MAX_WEIGHED ? range.getValue() : Table.MAX_COLUMNS;
            widest = columns > hiddenColumns ? range.getKey() : widest;
            hiddenColumns = Math.max(hiddenColumns, columns);
        }
        // A row with more columns than a hidden definition had room for cannot be governed by one.
        return widest < 0 || columnsIn(record) > hiddenColumns ? -1 : widest;
    }

    private static int columnsIn(TrailRecord record) {
        int firstLength = record.firstImageLength();
        if (firstLength < 0 || !record.type().isChange()) {
            return 0;
        }
        Image.Pointer pointer = new Image.Pointer();
        Image image = record.aimAtFirstImage(pointer, firstLength);
        int first = pointer.index(Table.MAX_COLUMNS) == null ? image.columnCount() : 0;
        record.aimAtLastImage(pointer, firstLength);
        return Math.max(first, pointer.index(Table.MAX_COLUMNS) == null ? image.columnCount() : 0);
    }
}

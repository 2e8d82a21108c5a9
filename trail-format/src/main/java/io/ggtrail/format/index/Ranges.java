package io.ggtrail.format.index;

import io.ggtrail.format.Position;
import io.ggtrail.format.scan.Span;
import java.nio.ByteBuffer;

/** The CSNs, times and tables of some changes. */
final class Ranges {
    private long lowestCsn;
    private long highestCsn;
    private long earliest;
    private long latest;
    private long tables;

    Ranges() {
        clear();
    }

    static Ranges of(Span span, long tables) {
        Ranges ranges = new Ranges();
        ranges.lowestCsn = span.lowestCsn();
        ranges.highestCsn = span.highestCsn();
        ranges.earliest = span.earliest();
        ranges.latest = span.latest();
        ranges.tables = tables;
        return ranges;
    }

    void clear() {
        lowestCsn = earliest = Long.MAX_VALUE;
        highestCsn = latest = Long.MIN_VALUE;
        tables = 0;
    }

    /** -1 stands for one that is no number. */
    void addCsn(long csn) {
        lowestCsn = Math.min(lowestCsn, csn);
        highestCsn = Math.max(highestCsn, csn);
    }

    void addChange(long time, long tableBit) {
        earliest = Math.min(earliest, time);
        latest = Math.max(latest, time);
        tables |= tableBit;
    }

    /** A neighbour's, whose tables are not here. */
    void addRanges(Ranges other) {
        lowestCsn = Math.min(lowestCsn, other.lowestCsn);
        highestCsn = Math.max(highestCsn, other.highestCsn);
        earliest = Math.min(earliest, other.earliest);
        latest = Math.max(latest, other.latest);
    }

    void addAll(Ranges other) {
        addRanges(other);
        tables |= other.tables;
    }

    Span ofFile(long seqno) {
        return new Span(new Position(seqno, 0), new Position(seqno + 1, 0), lowestCsn, highestCsn, earliest, latest);
    }

    void writeTo(ByteBuffer out) {
        out.putLong(tables)
                .putLong(lowestCsn)
                .putLong(highestCsn)
                .putLong(earliest)
                .putLong(latest);
    }
}

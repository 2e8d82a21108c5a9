package io.ggtrail.format.scan;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;

/**
 * What an index knows of a stretch of whole transactions. Its ranges take in the transaction on either side of it too, so
 * a place where CSNs or times cross some value always lies within one span.
 *
 * @param from where it starts
 * @param to where it ends
 * @param lowestCsn as a {@link Csn#number}; -1 if any CSN is not one
 * @param highestCsn the same
 * @param earliest the commit time, as a {@link TrailTime}
 * @param latest the same
 */
public record Span(Position from, Position to, long lowestCsn, long highestCsn, long earliest, long latest) {
    /** Whether it may hold a CSN from one number to the other, of which -1 is any. */
    public boolean mayHoldCsn(long low, long high) {
        return (lowestCsn | low | high) < 0 || (highestCsn >= low && lowestCsn <= high);
    }

    public boolean mayHoldTime(long since, long until) {
        return latest >= since && earliest <= until;
    }

    /** The part of it between two RBAs, of which no more is known than of the whole. The largest long is the file's end. */
    public Span between(long fromRba, long toRba) {
        return new Span(
                new Position(from.seqno(), fromRba),
                toRba == Long.MAX_VALUE ? to : new Position(from.seqno(), toRba),
                lowestCsn,
                highestCsn,
                earliest,
                latest);
    }

    /** This and the one behind it. */
    public Span with(Span next) {
        return new Span(
                from,
                next.to,
                Math.min(lowestCsn, next.lowestCsn),
                Math.max(highestCsn, next.highestCsn),
                Math.min(earliest, next.earliest),
                Math.max(latest, next.latest));
    }
}

package io.ggtrail.format.change;

import io.ggtrail.format.TrailTime;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;

/** What can be told of a change without decoding it. */
public sealed interface Outline permits ChangeCursor, PlainChange {
    long seqno();

    /** For an update written as two records, the after record's. */
    long rba();

    /** The table as it is defined. */
    Table definition();

    Operation operation();

    /** The commit time, as a {@link TrailTime}. */
    long time();

    /** The bytes that its records take in the trail. */
    long size();

    boolean startsTransaction();

    /** A number that changes when the transaction does. */
    long transactionId();

    /**
     * The {@link Fingerprint} of a column's old or new value, either of which stands for the other where only one is
     * there. {@link Fingerprint#UNDECODABLE} if the change doesn't certainly tell it.
     */
    long fingerprint(Column column, boolean old);

    /** The same where the column certainly keeps its bytes, which takes one look; else {@link Fingerprint#UNDECODABLE}. */
    default long keptFingerprint(Column column) {
        return mayAlter(column) ? Fingerprint.UNDECODABLE : fingerprint(column, false);
    }

    /** A checksum of its images' bytes. Changes that differ only in their byte order share it. */
    long imageSum();

    /** False only if the column certainly has no old value that is stored differently from its new one. */
    boolean mayAlter(Column column);
}

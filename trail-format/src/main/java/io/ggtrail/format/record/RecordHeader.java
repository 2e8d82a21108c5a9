package io.ggtrail.format.record;

import io.ggtrail.format.internal.Bytes;

/**
 * The fixed fields of a record's header.
 *
 * @param partition flags for the layout of the data and of the header's tail
 * @param undoFlag 0 outside NonStop
 * @param before whether the image is a before image
 * @param ioType the record's type
 * @param origNode 255 on rows; the kind of a metadata record
 * @param time a {@link io.ggtrail.format.TrailTime}
 * @param auditPos the position in the source's log
 * @param auditRba the number of that log; on metadata, the database index and below it the table index
 * @param transInd 0 first, 1 middle, 2 last, 3 only record of its transaction
 * @param formatType {@code R}
 * @param continuation the three bytes that are zero unless the data goes on in the next record
 * @param recCount 1 in every sample
 */
public record RecordHeader(
        int partition,
        int undoFlag,
        boolean before,
        int ioType,
        int origNode,
        long time,
        long auditPos,
        long auditRba,
        int transInd,
        int formatType,
        int continuation,
        int recCount) {
    /** The size without the tail. */
    public static final int LENGTH = 34;

    /** Where TransInd is, from the start of a frame. */
    public static final int TRANS_IND_IN_FRAME = 36;

    public static final int INDEXED_COLUMNS = 0x04;
    public static final int TAIL_IS_TABLE_INDEX = 0x08;
    public static final int FIRST = 0;
    public static final int MIDDLE = 1;
    public static final int LAST = 2;
    public static final int ONLY = 3;

    // The kinds of metadata record, as their OrigNode.
    public static final int OF_DATABASE = 1;
    public static final int OF_TABLE = 2;
    public static final int OF_TABLE_REFERENCE = 3;

    /** Ours, not GoldenGate's: opens or closes a transaction of which a saved slice holds only a part. */
    public static final int OF_SLICE_BOUNDARY = 'g';

    /** The id of the token that holds a metadata record's content. */
    public static final int METADATA_BODY = 0x30;

    /** A header with the usual values in its other fields. */
    public static RecordHeader of(
            int partition,
            boolean before,
            int ioType,
            int origNode,
            long time,
            long auditPos,
            long auditRba,
            int transInd) {
        return new RecordHeader(partition, 0, before, ioType, origNode, time, auditPos, auditRba, transInd, 'R', 0, 1);
    }

    static RecordHeader of(TrailRecord record) {
        byte[] bytes = record.bytes;
        int at = record.start + TrailRecord.HEADER;
        return new RecordHeader(
                record.partition(),
                bytes[at + 2] & 0xff,
                record.isBeforeImage(),
                record.ioType(),
                record.origNode(),
                record.time(),
                record.auditPos(),
                record.auditRba(),
                record.transInd(),
                bytes[at + 29] & 0xff,
                Bytes.i32(bytes, at + 30, false) >>> 8,
                bytes[at + 33] & 0xff);
    }

    public RecordHeader withPlace(int newTransInd, int newContinuation) {
        return new RecordHeader(
                partition,
                undoFlag,
                before,
                ioType,
                origNode,
                time,
                auditPos,
                auditRba,
                newTransInd,
                formatType,
                newContinuation,
                recCount);
    }
}

package io.ggtrail.format.record;

import io.ggtrail.format.Token;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.internal.Bytes;

/** The checks that a frame must pass. {@link #check} names the first that fails. */
enum FrameCheck {
    NONE,
    /** The frame runs past the bytes at hand. */
    CUT_OFF,
    OPENING,
    LENGTH,
    CLOSING,
    HEADER,
    TOKENS,
    REC_LENGTH;

    /** A frame with a header and nothing else. */
    static final int SMALLEST_FRAME = TrailRecord.TAIL + 4;

    static final int LARGEST_FRAME = 0xffff;

    /** Four are known. The bound keeps a search through garbage linear. */
    static final int MAX_PARTS = 64;

    /** Checks the frame at {@code at} and, if it is sound, points {@code record} at it. */
    static FrameCheck check(byte[] bytes, int at, int limit, Dialect dialect, TrailRecord record) {
        if (!dialect.fields.isSettled()) {
            return settle(bytes, at, limit, dialect, record);
        }
        FrameCheck flaw = checkFrame(bytes, at, limit, dialect.frames.isLittle(), record);
        return flaw != NONE || recLengthAgrees(bytes, record, dialect.fields.isLittle()) ? flaw : REC_LENGTH;
    }

    private static FrameCheck checkFrame(byte[] bytes, int at, int limit, boolean little, TrailRecord record) {
        if (limit - at < 4) {
            return at < limit && bytes[at] != 'G' ? OPENING : CUT_OFF;
        }
        if (bytes[at] != 'G') {
            return OPENING;
        }
        int length = Bytes.u16(bytes, at + 2, little);
        if (length < SMALLEST_FRAME) {
            return LENGTH;
        }
        if (length > limit - at) {
            return CUT_OFF;
        }
        // From here on every offset is inside the frame, and the frame is inside the array.
        int close = at + length - 4;
        if (((bytes[close] ^ 'Z')
                        | (bytes[close + 1] ^ bytes[at + 1])
                        | (bytes[close + 2] ^ bytes[at + 2])
                        | (bytes[close + 3] ^ bytes[at + 3]))
                != 0) {
            return CLOSING;
        }
        int headerLength = Bytes.u16(bytes, at + 6, little);
        int next = at + TrailRecord.HEADER + headerLength;
        if (bytes[at + 4] != 'H'
                || bytes[at + 5] == Token.LONG_FORM
                || bytes[at + 8] != 'E'
                || headerLength < RecordHeader.LENGTH
                || next > close) {
            return HEADER;
        }
        record.start = at;
        record.ioType = bytes[at + TrailRecord.IO_TYPE] & 0xff;
        record.transInd = bytes[at + RecordHeader.TRANS_IND_IN_FRAME] & 0xff;
        record.length = length;
        record.tailLength = headerLength - RecordHeader.LENGTH;
        record.data = record.ggs = record.user = at;
        record.dataLength = record.ggsLength = record.userLength = 0;
        for (int parts = 0; next < close; parts++) {
            int end = Token.end(bytes, next, close, little);
            if (end < 0 || parts == MAX_PARTS) {
                return TOKENS;
            }
            int payload = Token.payloadStart(bytes, next);
            if (bytes[next] == 'D') {
                record.data = payload;
                record.dataLength = end - payload;
            } else if (bytes[next] == 'T') {
                record.ggs = payload;
                record.ggsLength = end - payload;
            } else if (bytes[next] == 'U') {
                record.user = payload;
                record.userLength = end - payload;
            }
            next = end;
        }
        return NONE;
    }

    private static boolean recLengthAgrees(byte[] bytes, TrailRecord record, boolean little) {
        return Bytes.u16(bytes, record.start + TrailRecord.HEADER + 4, little) == record.dataLength;
    }

    private static FrameCheck settle(byte[] bytes, int at, int limit, Dialect dialect, TrailRecord record) {
        boolean little = dialect.frames.isSettled() ? dialect.frames.isLittle() : looksLittle(bytes, at, limit);
        FrameCheck flaw = checkFrame(bytes, at, limit, little, record);
        if (flaw != NONE) {
            return flaw;
        }
        boolean bigFits = recLengthAgrees(bytes, record, false);
        boolean littleFits = recLengthAgrees(bytes, record, true);
        if (bigFits && littleFits) {
            dialect.fields.settle(
                    TrailTime.isPlausible(Bytes.i64(bytes, at + TrailRecord.TIME, false)),
                    TrailTime.isPlausible(Bytes.i64(bytes, at + TrailRecord.TIME, true)));
        } else if (!dialect.fields.settle(bigFits, littleFits)) {
            return REC_LENGTH;
        }
        dialect.frames.settle(!little, little);
        return NONE;
    }

    /** A header is far shorter than its length read backwards; the checks of the whole frame then bear this out. */
    static boolean looksLittle(byte[] bytes, int at, int limit) {
        return limit - at >= TrailRecord.HEADER && Bytes.u16(bytes, at + 6, true) < Bytes.u16(bytes, at + 6, false);
    }

    /** What was expected at {@code at}, and what is there. */
    String describe(byte[] bytes, int at, int limit, boolean little) {
        int length = limit - at < 4 ? 0 : Bytes.u16(bytes, at + 2, little);
        return switch (this) {
            case NONE -> throw new IllegalStateException("the frame is sound");
            case CUT_OFF ->
                "expected a whole record" + (length > 0 ? " of " + length + " bytes" : "")
                        + ", found the end of the file after " + (limit - at);
            case OPENING ->
                "expected a record's opening token 47 ('G'), found " + Bytes.hex(bytes, at, Math.min(at + 4, limit));
            case LENGTH -> "expected a record length of at least " + SMALLEST_FRAME + ", found " + length;
            case CLOSING ->
                "expected the closing token 5A" + Bytes.hex(bytes, at + 1, at + 4) + " at the end of the record's "
                        + length + " bytes, found " + Bytes.hex(bytes, at + length - 4, at + length);
            case HEADER ->
                "expected a header token 48 ('H') that fits the record and starts with 45 ('E'), found "
                        + Bytes.hex(bytes, at + 4, at + 9);
            case TOKENS ->
                "expected tokens that fill the record's " + length + " bytes, found lengths that do not add up";
            case REC_LENGTH ->
                "expected a RecLength equal to the length of the data, found " + Bytes.hex(bytes, at + 12, at + 14);
        };
    }
}

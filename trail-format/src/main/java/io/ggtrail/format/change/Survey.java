package io.ggtrail.format.change;

import io.ggtrail.format.internal.View;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plain changes in a stretch of a file: rows in sound frames of the usual form, which name their table by an
 * index and have no continuation or LOB fragment.
 *
 * <p>Whether a frame is plain depends on its bytes alone, so a stretch can be surveyed before anything that precedes it
 * is known, from a guess at its first record. A wrong guess is harmless: a cursor uses only entries that it arrives at.
 */
final class Survey implements AutoCloseable {
    /** Where the data starts in a plain frame. */
    static final int DATA = 48;

    /** Room behind a stretch for its last change, which may be two frames. */
    static final int OVERHANG = 2 * 0xffff + DATA;

    private static final int SMALLEST_FRAME = DATA + 4;

    // An entry is four ints: the offsets of its first frame, its last frame and its end, and then its kind.
    private static final int ENTRY = 4;

    // The kind is the table's index, the IOType, and these flags.
    private static final int STARTS = 1;
    private static final int ENDS = 2;

    /** By TransInd, two bits each. */
    private static final int PLACES = STARTS | ENDS << 4 | (STARTS | ENDS) << 6;

    private static final byte ROW = 1;
    private static final byte HALF_UPDATE = 2;
    private static final byte MAY_JOIN_ROW = 4;
    private static final byte[] TYPES = new byte[256];

    static {
        for (int code = 0; code < TYPES.length; code++) {
            RecordType type = RecordType.of(code);
            boolean row = type.isChange() && Operation.of(code).hasRow();
            boolean joins = type == RecordType.LOB_FRAGMENT || type == RecordType.METADATA;
            TYPES[code] = (byte)
                    ((row ? ROW : 0) | (type.isSingleImageUpdate() ? HALF_UPDATE : 0) | (joins ? MAY_JOIN_ROW : 0));
        }
    }

    final ByteBuffer bytes;
    final ByteOrders orders;

    /** The RBA of the first byte. */
    final long base;

    private final View view;
    private final boolean littleFrames;
    private final boolean littleFields;
    private final boolean littleIndexes;
    private final long expectedOpening;

    /** No frame may end behind this, so that the header of the next can be read without a check. */
    private final int limit;

    private final int length;
    private int[] entries;
    private int count;

    /** The kind of the frame that {@link #plainEnd} last accepted, and its BeforeAfter byte. */
    private int kind;

    private int side;

    /** Surveys the changes that start in the first {@code length} bytes of the view, which it then owns. */
    Survey(View view, long base, int length, ByteOrders orders, @Nullable Survey spare) {
        this.view = view;
        this.bytes = view.bytes();
        this.base = base;
        this.orders = orders;
        this.littleFrames = orders.frames();
        this.littleFields = orders.fields();
        this.littleIndexes = orders.tableIndex();
        this.expectedOpening = (long) 'G' << 56 | 'H' << 24 | u16(RecordHeader.LENGTH + 2, littleFrames);
        this.limit = bytes.limit() - DATA;
        this.length = Math.max(0, Math.min(length, limit));
        this.entries = spare != null ? spare.entries : new int[ENTRY * (1 + this.length / 256)];
        for (int at = 0; at < this.length; ) {
            at = some(at, Math.min(at + (8 << 10), this.length));
        }
    }

    /** A call for every few records, so that the compiler has it ready early and not only by replacing a running loop. */
    private int some(int from, int to) {
        int at = from;
        while (at < to) {
            int end = change(at);
            at = end > 0 ? end : beyondOther(at);
        }
        return at;
    }

    /** Adds the change that starts here and returns its end, or returns 0 if it is not plain. */
    private int change(int first) {
        int main = first;
        int end = plainEnd(first);
        if (end > 0 && (TYPES[kind >> 8 & 0xff] & HALF_UPDATE) != 0 && side != 'A') {
            main = end;
            end = afterRecordEnd(main);
        }
        if (end == 0
                || ((TYPES[(int) (bytes.getLong(end + 8) >> 8) & 0xff] & MAY_JOIN_ROW) != 0 && (kind & ENDS) == 0)) {
            return 0;
        }
        int entry = ENTRY * count++;
        if (entry == entries.length) {
            entries = Arrays.copyOf(entries, 2 * entry);
        }
        entries[entry] = first;
        entries[entry + 1] = main;
        entries[entry + 2] = end;
        entries[entry + 3] = kind;
        return end;
    }

    /** The end of the after record that completes the before record just checked, or 0. */
    private int afterRecordEnd(int at) {
        int before = kind;
        int end = side == 'B' && (before & ENDS) == 0 ? plainEnd(at) : 0;
        boolean completes = (TYPES[kind >> 8 & 0xff] & HALF_UPDATE) != 0
                && side == 'A'
                && (kind & STARTS) == 0
                && kind >>> 16 == before >>> 16;
        kind |= before & STARTS;
        return completes ? end : 0;
    }

    /** The end of the frame at this offset if it is a plain row's, else 0. It makes every check that the decoder does. */
    private int plainEnd(int at) {
        long opening = bytes.getLong(at); // G, info, length; H, info, length
        long head = bytes.getLong(at + 8); // E, Partition, UndoFlag, BeforeAfter, RecLength, IOType, OrigNode
        long tail = bytes.getLong(at + 37); // FormatType, three bytes of continuation, RecCount, table index; D
        long rest = bytes.getLong(at + 40); // the same from the last byte of continuation; D, info, length
        int transInd = (int) (bytes.getLong(at + 32) >> 24) & 0xff;
        int close = at + u16(opening >> 32, littleFrames) - 4;
        int dataLength = u16(rest, littleFrames);
        int next = at + DATA + dataLength;
        long unusual = ((opening & 0xff00_0000_ff40_ffffL) ^ expectedOpening)
                | ((head & 0xff0c_0000_0000_0000L) ^ ((long) 'E' << 56 | 0x0cL << 48))
                | (tail & 0x00ff_ffff_0000_0000L)
                | ((rest & 0xff40_0000L) ^ ('D' << 24))
                | (u16(head >> 16, littleFields) ^ dataLength)
                | (~TYPES[(int) (head >> 8) & 0xff] & ROW)
                | (transInd >> 2);
        if (unusual != 0 || next > close || close + 4 > limit) {
            return 0;
        }
        next = behindToken('T', next);
        next = next < close ? behindToken('U', next) : next;
        kind = u16(rest >> 32, littleIndexes) << 16 | ((int) head & 0xff00) | (PLACES >> 2 * transInd & 3);
        side = (int) (head >> 32) & 0xff;
        return next == close && closes(close, opening) ? close + 4 : 0;
    }

    /** Where the token of that id at this offset ends; the offset itself if another is there. */
    int behindToken(char id, int at) {
        long token = bytes.getLong(at) >> 32;
        return (token & 0xff40_0000L) == id << 24 ? at + 4 + u16(token, littleFrames) : at;
    }

    private boolean closes(int close, long opening) {
        return (int) (bytes.getLong(close) >> 32) == ('Z' << 24 | ((int) (opening >> 32) & 0xff_ffff));
    }

    /** The end of a frame that is left to the decoder; or, where no frame is, the next byte that may start one. */
    private int beyondOther(int at) {
        long opening = bytes.getLong(at);
        int end = at + u16(opening >> 32, littleFrames);
        if (opening >> 56 == 'G' && end - at >= SMALLEST_FRAME - 6 && end <= limit && closes(end - 4, opening)) {
            return end;
        }
        int next = at + 1;
        while (next < length && bytes.get(next) != 'G') {
            next++;
        }
        return next;
    }

    /** The low two bytes of a word that was read big-endian. */
    static int u16(long word, boolean little) {
        return little ? Character.reverseBytes((char) word) : (char) word;
    }

    int count() {
        return count;
    }

    /** Whether it tells of the change at that RBA. */
    boolean covers(long rba) {
        return rba >= base && rba < base + length && view.isCurrent();
    }

    int length() {
        return length;
    }

    int first(int entry) {
        return entries[ENTRY * entry];
    }

    int main(int entry) {
        return entries[ENTRY * entry + 1];
    }

    int end(int entry) {
        return entries[ENTRY * entry + 2];
    }

    int tableIndex(int entry) {
        return entries[ENTRY * entry + 3] >>> 16;
    }

    int ioType(int entry) {
        return entries[ENTRY * entry + 3] >> 8 & 0xff;
    }

    boolean starts(int entry) {
        return (entries[ENTRY * entry + 3] & STARTS) != 0;
    }

    boolean ends(int entry) {
        return (entries[ENTRY * entry + 3] & ENDS) != 0;
    }

    /** Whether the entry comes straight after the previous one, and its TransInd follows from that one's. */
    boolean follows(int entry) {
        return entry > 0 && first(entry) == end(entry - 1) && starts(entry) == ends(entry - 1);
    }

    /** Where the data of the frame at that offset ends. */
    int dataEnd(int frame) {
        return frame + DATA + u16(bytes.getLong(frame + DATA - 8), littleFrames);
    }

    @Override
    public void close() {
        view.close();
    }
}

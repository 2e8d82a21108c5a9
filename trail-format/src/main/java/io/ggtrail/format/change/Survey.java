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

    /** Room behind a stretch for its last frame. */
    static final int OVERHANG = 0xffff + DATA;

    private static final int SMALLEST_FRAME = DATA + 4;

    private static final int SLICE = 2048;
    private static final int CACHE_LINE = 64;

    // An entry is four ints: its offset; the size of its before record, and of its main record's data; its end; its
    // kind.
    private static final int ENTRY = 4;

    // The kind is the table's index, the IOType, the size of its length prefix, and these flags.
    static final int STARTS = 1;
    private static final int ENDS = 2;
    static final int FOLLOWS = 4;

    /** By TransInd, two bits each. */
    private static final int PLACES = STARTS | ENDS << 4 | (STARTS | ENDS) << 6;

    private static final byte ROW = 1;
    private static final byte HALF_UPDATE = 2;
    private static final byte MAY_JOIN_ROW = 4;
    private static final int PREFIX_SHIFT = 3;
    private static final int PREFIX = 7 << PREFIX_SHIFT;
    private static final byte[] TYPES = new byte[256];

    static {
        for (int code = 0; code < TYPES.length; code++) {
            RecordType type = RecordType.of(code);
            boolean row = type.isChange() && Operation.of(code).hasRow();
            boolean joins = type == RecordType.LOB_FRAGMENT || type == RecordType.METADATA;
            TYPES[code] = (byte) ((row ? ROW : 0)
                    | (type.isSingleImageUpdate() ? HALF_UPDATE : 0)
                    | (joins ? MAY_JOIN_ROW : 0)
                    | type.lengthPrefix() << PREFIX_SHIFT);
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
    private int reached;

    // The last entry's end and kind.
    private int lastEnd = -1;
    private int lastKind;

    /** The size of the last frame if that was the before record of an update; else 0. */
    private int beforeSize;

    private int beforeKind;

    /** Keeps the compiler from dropping the reads that fetch memory ahead. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    /** For the changes that start in the first {@code length} bytes of the view, which it then owns. */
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
        this.entries =
                spare != null ? spare.entries : new int[ENTRY * (SLICE / SMALLEST_FRAME + 2 + this.length / 256)];
    }

    /** Surveys as far as it takes to tell whether there is such an entry. Used a little at a time, its bytes are still in the core's cache. */
    boolean reaches(int entry) {
        // The newest entry may yet turn out to have a LOB fragment.
        while (count <= entry + 1 && reached < length) {
            if (entries.length < ENTRY * (count + SLICE / SMALLEST_FRAME + 2)) {
                entries = Arrays.copyOf(entries, 2 * entries.length);
            }
            reached = some(reached, Math.min(reached + SLICE, length));
            if (reached >= length && lastEnd >= 0) {
                leaveRowBefore(lastEnd);
            }
        }
        return entry < count;
    }

    /** The lesser of that entry and the first that is not there. */
    int reachUpTo(int entry) {
        return reaches(entry - 1) ? entry : count;
    }

    /** Whether there is such an entry, straight after the previous one. */
    boolean continuesAt(int entry) {
        reaches(entry);
        // One test for both, so that compiled code is not thrown away at the first gap, which comes late.
        return follows(kind(entry) & ((entry - count) >> 31));
    }

    /** The first entry behind this one that doesn't go on with its transaction. */
    int behindTransaction(int entry) {
        int next = entry + 1;
        while (reaches(next) && goesOn(kind(next))) {
            next++;
        }
        return next;
    }

    private int some(int from, int to) {
        // Each frame's place depends on the one before, so the walk alone would wait for memory once for each.
        int sum = 0;
        for (int line = Math.min(from + SLICE, limit), end = Math.min(to + SLICE, limit);
                line < end;
                line += CACHE_LINE) {
            sum += (int) bytes.getLong(line);
        }
        fetched += sum;
        int at = from;
        while (at < to) {
            at = frame(at);
        }
        return at;
    }

    /** Takes the frame at this offset, making every check that the decoder does, and returns where the next may be. */
    private int frame(int at) {
        long opening = bytes.getLong(at); // G, info, length; H, info, length
        long head = bytes.getLong(at + 8); // E, Partition, UndoFlag, BeforeAfter, RecLength, IOType, OrigNode
        long tail = bytes.getLong(at + 36); // TransInd, FormatType, three bytes of continuation, RecCount, table index
        long data = bytes.getLong(at + 40); // ends with D, info, length
        int close = at + u16(opening >> 32, littleFrames) - 4;
        int dataLength = u16(data, littleFrames);
        int next = at + DATA + dataLength;
        int type = TYPES[(int) (head >> 8) & 0xff];
        long unusual = ((opening & 0xff00_0000_ff40_ffffL) ^ expectedOpening)
                | ((head & 0xff0c_0000_0000_0000L) ^ ((long) 'E' << 56 | 0x0cL << 48))
                | (tail & 0xfc00_ffff_ff00_0000L)
                | ((data & 0xff40_0000L) ^ ('D' << 24))
                | (u16(head >> 16, littleFields) ^ dataLength)
                | (~type & ROW);
        // The frame at the end of a stretch is left to the decoder. That keeps this branch in compiled code,
        // which would otherwise be thrown away at the first definition of the next file.
        if ((unusual | ((close - next) | (length - close - 4)) >>> 31) != 0) {
            return other(at);
        }
        next = behindToken('T', next);
        if ((next != close && (next > close || behindToken('U', next) != close)) || !closes(close, opening)) {
            return other(at);
        }
        int kind = u16(tail, littleIndexes) << 16
                | ((int) head & 0xff00)
                | (type & PREFIX)
                | (PLACES >> (int) (tail >>> 55 & 6) & 3);
        if ((type & HALF_UPDATE) == 0 && beforeSize == 0) {
            add(at, dataLength, close + 4, kind);
        } else {
            addUpdate(at, dataLength, close + 4, kind, (type & HALF_UPDATE) == 0 ? 0 : (int) (head >> 32) & 0xff);
        }
        return close + 4;
    }

    private void add(int first, int sizes, int end, int kind) {
        int entry = ENTRY * count++;

        // A transaction starts just where the last has ended. Worked out without a branch, since that comes at random.
        int adjoins = (((first ^ lastEnd) - 1) & ~lastEnd) >>> 31;
        int follows = (~(kind ^ (lastKind >> 1)) & adjoins) * FOLLOWS;
        entries[entry] = first;
        entries[entry + 1] = sizes;
        entries[entry + 2] = end;
        entries[entry + 3] = kind | follows;
        lastEnd = end;
        lastKind = kind;
    }

    /** Takes a before record, what follows one, or an after record alone. */
    private void addUpdate(int at, int dataLength, int end, int kind, int side) {
        int before = beforeSize;
        beforeSize = side == 'B' && (kind & ENDS) == 0 ? end - at : 0;
        if (side == 'A' && before == 0) {
            add(at, dataLength, end, kind);
        } else if (side == 'A' && (kind & STARTS) == 0 && kind >>> 16 == beforeKind >>> 16) {
            add(at - before, before << 16 | dataLength, end, kind | (beforeKind & STARTS));
        }
        beforeKind = kind;
    }

    /** Where the token of that id at this offset ends; the offset itself if another is there. */
    int behindToken(char id, int at) {
        long token = bytes.getLong(at) >> 32;
        return (token & 0xff40_0000L) == id << 24 ? at + 4 + u16(token, littleFrames) : at;
    }

    private boolean closes(int close, long opening) {
        return (int) (bytes.getLong(close) >> 32) == ('Z' << 24 | ((int) (opening >> 32) & 0xff_ffff));
    }

    /** Leaves a frame to the decoder, and returns its end; or, where no frame is, the next byte that may start one. */
    private int other(int at) {
        beforeSize = 0;
        leaveRowBefore(at);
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

    /** A row that a LOB fragment may follow, perhaps behind a definition, is not plain after all. */
    private void leaveRowBefore(int at) {
        if (at == lastEnd
                && (lastKind & ENDS) == 0
                && (TYPES[(int) (bytes.getLong(at + 8) >> 8) & 0xff] & MAY_JOIN_ROW) != 0) {
            count--;
            lastEnd = -1;
        }
    }

    /** The low two bytes of a word that was read big-endian. */
    static int u16(long word, boolean little) {
        return little ? Character.reverseBytes((char) word) : (char) word;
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
        return first(entry) + (entries[ENTRY * entry + 1] >>> 16);
    }

    int mainDataEnd(int entry) {
        return main(entry) + DATA + (char) entries[ENTRY * entry + 1];
    }

    int end(int entry) {
        return entries[ENTRY * entry + 2];
    }

    int kind(int entry) {
        return entries[ENTRY * entry + 3];
    }

    static int tableIndex(int kind) {
        return kind >>> 16;
    }

    static int ioType(int kind) {
        return kind >> 8 & 0xff;
    }

    static int lengthPrefix(int kind) {
        return (kind & PREFIX) >> PREFIX_SHIFT;
    }

    static boolean starts(int kind) {
        return (kind & STARTS) != 0;
    }

    static boolean ends(int kind) {
        return (kind & ENDS) != 0;
    }

    /** Whether it comes straight after the previous entry, and its TransInd follows from that one's. */
    static boolean follows(int kind) {
        return (kind & FOLLOWS) != 0;
    }

    /** Whether it follows the previous entry in one transaction. */
    static boolean goesOn(int kind) {
        return (kind & (FOLLOWS | STARTS)) == FOLLOWS;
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

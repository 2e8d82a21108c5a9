package io.ggtrail.format.table;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a before or after image, read in place. A value can be had at several costs: {@link #has},
 * {@link #sameValue}, {@link #visit}, {@link #value}. An image from a cursor is valid until the cursor moves; one
 * from an immutable change never changes.
 */
public final class Image {
    /** The index, the length and the null indicator before each value. */
    public static final int ENTRY_HEADER = 6;

    private static final int ABSENT = -1;

    private static final byte[] NO_SCRATCH = {};

    /** Empty in a copy, which threads may share. */
    private final byte[] scratch;

    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private boolean little;
    private int[] entries = new int[0];
    private int columnCount;
    private int size;

    private Image(byte[] scratch) {
        this.scratch = scratch;
    }

    /** The image whose {@link #bytes} these are. */
    public static Image of(byte[] bytes, boolean little, Table table) {
        Image image = new Image(NO_SCRATCH);
        image.bytes = bytes.clone();
        image.end = bytes.length;
        image.little = little;
        image.entries = new int[table.columns().size()];
        String fault = image.index(image.entries.length);
        if (fault != null) {
            throw new TrailException(fault);
        }
        return image;
    }

    /** Points an image at other bytes. Only the cursor that made the image holds this. */
    public static final class Pointer {
        private final Image image = new Image(new byte[64]);

        /** Starts with an empty image. */
        public Pointer() {}

        /** Aims at an image's bytes without looking at them. */
        public Image aim(byte[] bytes, int start, int end, boolean little) {
            image.bytes = bytes;
            image.start = start;
            image.end = end;
            image.little = little;
            image.columnCount = 0;
            return image;
        }

        /** Finds every column, and returns why the bytes are not columns below {@code limit}, or null if they are. */
        public @Nullable String index(int limit) {
            return image.index(limit);
        }
    }

    private @Nullable String index(int limit) {
        int count = 0;
        int found = 0;
        for (int at = start; at < end; found++) {
            int next = soundEnd(at);
            if (next < 0) {
                return "the lengths of the columns do not add up, at byte " + (at - start)
                        + " of an image; the trail may be encrypted";
            }
            int column = Bytes.u16(bytes, at, little);
            if (column != count || column >= limit || column >= entries.length) {
                String fault = makeRoom(column, count, limit);
                if (fault != null) {
                    return fault;
                }
            }
            entries[column] = at;
            count = Math.max(count, column + 1);
            at = next;
        }
        size = found;
        columnCount = count;
        return null;
    }

    /** For a column that isn't simply the next one. */
    private @Nullable String makeRoom(int column, int count, int limit) {
        if (column >= limit) {
            return "an image has column " + column + ", and the definition only " + limit + " columns";
        }
        if (column >= entries.length) {
            entries = Arrays.copyOf(entries, Math.max(column + 1, 2 * entries.length));
        }
        for (int skipped = count; skipped <= column; skipped++) {
            entries[skipped] = ABSENT;
        }
        return entries[column] == ABSENT ? null : "an image has column " + column + " twice";
    }

    /** Where the column at {@code at} ends, or -1 if it is not a sound one. */
    private int soundEnd(int at) {
        if (end - at < ENTRY_HEADER) {
            return -1;
        }
        int next = next(at);
        int indicator = bytes[at + 4];
        // Both bytes must be 00 or both FF. Tested without a branch on which, since NULLs come at random.
        int unsound = (indicator ^ bytes[at + 5]) | (indicator ^ (indicator >> 7));
        return next >= at + ENTRY_HEADER && next <= end && unsound == 0 ? next : -1;
    }

    private int next(int entry) {
        return entry + 4 + Bytes.u16(bytes, entry + 2, little);
    }

    /** One more than the highest column index here. */
    public int columnCount() {
        return columnCount;
    }

    /** How many columns are here. */
    public int size() {
        return size;
    }

    /** Why a value's length doesn't fit its column's type, or null. */
    public @Nullable String layoutFault(Table table) {
        List<Column> columns = table.columns();
        for (int index = 0; index < columnCount; index++) {
            int entry = entries[index];
            if (entry != ABSENT
                    && bytes[entry + 4] == 0
                    && !ValueDecoder.hasSoundLength(
                            columns.get(index), bytes, entry + ENTRY_HEADER, next(entry), little)) {
                return columns.get(index) + ": "
                        + valueAt(entry, columns.get(index)).reason();
            }
        }
        return null;
    }

    public boolean has(Column column) {
        return column.index() < columnCount && entries[column.index()] != ABSENT;
    }

    public boolean isNull(Column column) {
        return has(column) && bytes[entries[column.index()] + 4] != 0;
    }

    /** Shows a column to the visitor. A cursor's image allocates nothing for an ordinary value. */
    public <X extends Exception> void visit(Column column, ValueVisitor<X> visitor) throws X {
        int entry = column.index() < columnCount ? entries[column.index()] : ABSENT;
        if (entry == ABSENT) {
            visitor.missing(column, false);
        } else if (bytes[entry + 4] != 0) {
            visitor.nullValue(column);
        } else {
            ValueDecoder.visit(column, bytes, entry + ENTRY_HEADER, next(entry), little, scratch, visitor);
        }
    }

    public Value value(Column column) {
        return has(column) ? valueAt(entries[column.index()], column) : Value.MISSING;
    }

    private Value valueAt(int entry, Column column) {
        if (bytes[entry + 4] != 0) {
            return Value.NULL;
        }
        // A visitor may ask for this while it holds the scratch.
        ValueCopier copier = new ValueCopier();
        ValueDecoder.visit(column, bytes, entry + ENTRY_HEADER, next(entry), little, NO_SCRATCH, copier);
        return copier.value;
    }

    /** Whether a column that both images have is equal in them, by its type. */
    public boolean sameValue(Column column, Image other) {
        int mine = entries[column.index()];
        int theirs = other.entries[column.index()];
        if (isNull(column) || other.isNull(column)) {
            return isNull(column) == other.isNull(column);
        }
        if (sameBytes(mine, other, theirs)) {
            return true;
        }
        // Other bytes are nearly always another value, and that can be shown without decoding them.
        return !column.kind().isBinaryInteger()
                && fingerprint(column, mine) == other.fingerprint(column, theirs)
                && isSame(column, value(column).text(), other.value(column).text());
    }

    /** One instant in two zones is one key. In any other column the zone is data too, and a new one is a change. */
    private static boolean isSame(Column column, @Nullable String left, @Nullable String right) {
        boolean zoneCounts = column.kind() == Column.Kind.DATE_TIME && !column.isKey();
        return column.isEqual(left, right)
                && (!zoneCounts
                        || left == null
                        || right == null
                        || Dates.zone(left).equals(Dates.zone(right)));
    }

    /**
     * Walks to one column without checking those behind it, which is all that ruling out a key takes. Returns a handle
     * for {@link #fingerprint}, or -1 if the column is absent or the walk fails.
     */
    public int find(Column column) {
        for (int at = start, next = soundEnd(at); next >= 0; at = next, next = soundEnd(at)) {
            if (Bytes.u16(bytes, at, little) == column.index()) {
                return at;
            }
        }
        return ABSENT;
    }

    /** Whether two columns that {@link #find} found have the same bytes. */
    public boolean sameBytes(int handle, Image other, int otherHandle) {
        int length = next(handle) - handle;
        if (length != other.next(otherHandle) - otherHandle) {
            return false;
        }
        // Keys are short, and for those Arrays.equals spends longer on its checks than this does in all.
        int difference = 0;
        for (int at = 4; at < length; at++) {
            difference |= bytes[handle + at] ^ other.bytes[otherHandle + at];
        }
        return difference == 0;
    }

    /** The {@link Fingerprint} of a column that {@link #find} found, or {@link Fingerprint#UNDECODABLE}. */
    public long fingerprint(Column column, int handle) {
        if (bytes[handle + 4] != 0) {
            return Fingerprint.OF_NULL;
        }
        int to = next(handle);
        int from = ValueDecoder.contentStart(column, bytes, handle + ENTRY_HEADER, to, little);
        long hash = Fingerprint.NEEDS_TEXT;
        if (column.kind().isBinaryInteger()) {
            if (to - from == column.width() && column.definition().scale() == 0) {
                hash = Fingerprint.unreserved(ValueDecoder.unscaled(column, bytes, from, to));
            }
        } else if (from >= 0 && column.isStoredAsAscii() && ValueDecoder.isPlain(column, bytes, from, to)) {
            hash = Fingerprint.ofAscii(bytes, from, to);
        }
        return hash != Fingerprint.NEEDS_TEXT ? hash : decodedFingerprint(column, handle);
    }

    private long decodedFingerprint(Column column, int handle) {
        Value value = valueAt(handle, column);
        return value.isKnown() ? Fingerprint.of(value.text()) : Fingerprint.UNDECODABLE;
    }

    /** The bytes that a column's value takes, without its length prefix; 0 for NULL and for a column that is absent. */
    public int valueLength(Column column) {
        if (!has(column) || isNull(column)) {
            return 0;
        }
        int entry = entries[column.index()];
        return next(entry) - entry - ENTRY_HEADER - (column.isLengthPrefixed() ? Short.BYTES : 0);
    }

    /** The columns as they are stored, in order, as far as they tile. */
    public List<Entry> entries() {
        List<Entry> stored = new ArrayList<>();
        for (int at = start; soundEnd(at) >= 0; at = next(at)) {
            stored.add(new Entry(
                    Bytes.u16(bytes, at, little),
                    ByteBuffer.wrap(bytes, at + 4, next(at) - at - 4).slice().asReadOnlyBuffer()));
        }
        return stored;
    }

    /**
     * A stored column.
     *
     * @param index the column's index
     * @param bytes its null indicator and its value
     */
    public record Entry(int index, ByteBuffer bytes) {}

    /** The size in bytes. */
    public int length() {
        return end - start;
    }

    /** A copy of its bytes. */
    public byte[] bytes() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    public boolean isLittleEndian() {
        return little;
    }

    /** An image that stays as it is. */
    public Image copy() {
        Image copy = new Image(NO_SCRATCH);
        copy.bytes = bytes();
        copy.end = end - start;
        copy.little = little;
        copy.columnCount = columnCount;
        copy.size = size;
        copy.entries = new int[columnCount];
        for (int column = 0; column < columnCount; column++) {
            copy.entries[column] = entries[column] == ABSENT ? ABSENT : entries[column] - start;
        }
        return copy;
    }

    /** Whether the other has the same bytes in the same byte order. A cursor's image is no key for a map: it moves. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Image image
                && little == image.little
                && Arrays.equals(bytes, start, end, image.bytes, image.start, image.end);
    }

    @Override
    public int hashCode() {
        return 31 * ByteBuffer.wrap(bytes, start, length()).hashCode() + Boolean.hashCode(little);
    }
}

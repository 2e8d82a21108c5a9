package io.ggtrail.format.change;

import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.nio.ByteBuffer;
import java.util.List;

/** The images of one of a survey's changes, read in place. Where anything is unusual, it says that it can't tell. */
final class PlainImages {
    private static final int ABSENT = -1;
    private static final int LONGEST_HASHED = 256;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Survey survey;
    private final ByteBuffer bytes;
    private final boolean little;

    /** A column is copied here, so that it is hashed by the same code as a decoded one. */
    private final ByteBuffer copy = ByteBuffer.allocate(LONGEST_HASHED + Long.BYTES);

    private final Image.Pointer pointer = new Image.Pointer();

    private int aimedAt = -1;
    private boolean found;
    private int beforeFrom;
    private int beforeTo;
    private int afterFrom;
    private int afterTo;

    // What the last walk saw.
    private long pattern;
    private int columns;

    PlainImages(Survey survey) {
        this.survey = survey;
        this.bytes = survey.bytes;
        this.little = survey.orders.fields();
    }

    /** False if the images cannot be found. One that the change lacks is empty. */
    private boolean aim(int entry) {
        if (entry == aimedAt) {
            return found;
        }
        aimedAt = entry;
        int first = survey.first(entry);
        int main = survey.main(entry);
        RecordType type = RecordType.of(survey.ioType(entry));
        int prefix = type.lengthPrefix();
        afterTo = survey.dataEnd(main);
        beforeFrom = first + Survey.DATA + prefix;
        long stated = bytes.getLong(main + Survey.DATA);
        int wide = (int) (stated >> 32);
        int beforeLength = prefix == Integer.BYTES
                ? (survey.orders.beforeLength() ? Integer.reverseBytes(wide) : wide)
                : prefix == Short.BYTES
                        ? Survey.u16(stated >> 48, little)
                        : type == RecordType.DELETE ? afterTo - beforeFrom : 0;
        beforeTo = first == main ? beforeFrom + beforeLength : survey.dataEnd(first);
        afterFrom = first == main ? beforeTo : main + Survey.DATA;
        found = beforeLength >= 0 && beforeLength <= afterTo - beforeFrom;
        return found;
    }

    boolean hasBefore(int entry) {
        return aim(entry) && beforeTo > beforeFrom;
    }

    long fingerprint(int entry, Table table, Column column, boolean old) {
        if (!aim(entry)) {
            return Fingerprint.UNDECODABLE;
        }
        int inBefore = find(column, beforeFrom, beforeTo);
        int inAfter = find(column, afterFrom, afterTo);
        int at = (old && inBefore != ABSENT) || inAfter == ABSENT ? inBefore : inAfter;
        // A column is only proven absent from an image that tiles.
        boolean absent = (inBefore == ABSENT && beforeTo > beforeFrom) || (inAfter == ABSENT && afterTo > afterFrom);
        int length = at == ABSENT ? Integer.MAX_VALUE : size(bytes.getLong(at));
        if (length > LONGEST_HASHED || (absent && pattern(entry, table, false) == 0)) {
            return Fingerprint.UNDECODABLE;
        }
        for (int done = 0; done < length; done += Long.BYTES) {
            copy.putLong(done, bytes.getLong(at + done));
        }
        return pointer.aim(copy.array(), 0, length, little).fingerprint(column, 0);
    }

    boolean mayAlter(int entry, Column column) {
        if (!aim(entry)) {
            return true;
        }
        int inBefore = find(column, beforeFrom, beforeTo);
        int inAfter = inBefore == ABSENT ? ABSENT : find(column, afterFrom, afterTo);
        long difference = 0;
        // The first word holds the length, so the loop ends before it can leave the shorter of the two.
        for (int done = 0, left = inAfter == ABSENT ? 0 : size(bytes.getLong(inAfter));
                left > 0 && difference == 0;
                done += Long.BYTES, left -= Long.BYTES) {
            difference = (bytes.getLong(inBefore + done) ^ bytes.getLong(inAfter + done))
                    >>> (Byte.SIZE * Math.max(0, Long.BYTES - left));
        }
        return difference != 0;
    }

    private int find(Column column, int from, int to) {
        for (int at = from; at < to; ) {
            long head = bytes.getLong(at);
            int next = at + size(head);
            if (!isSound(head) || next > to) {
                return ABSENT;
            } else if (Survey.u16(head >> 48, little) == column.index()) {
                return at;
            }
            at = next;
        }
        return ABSENT;
    }

    /** A column starts with its index, its length, its null indicator, and perhaps the length of its value. */
    private int size(long head) {
        return 4 + Survey.u16(head >> 32, little);
    }

    private boolean isSound(long head) {
        // The indicator is 0000 or FFFF. Tested without a branch on which, since NULLs come at random.
        return (char) ((head >> 16) + 1) <= 1 && size(head) >= Image.ENTRY_HEADER;
    }

    /** See {@link PlainChange#columnPattern}. With {@code lengths}, also 0 unless each value plainly fits its type. */
    long pattern(int entry, Table table, boolean lengths) {
        pattern = survey.ioType(entry);
        if (!aim(entry) || !walk(table, beforeFrom, beforeTo, lengths)) {
            return 0;
        }
        boolean whole = columns == table.columns().size();
        pattern *= MIX;
        return !walk(table, afterFrom, afterTo, lengths)
                ? 0
                : whole ? PlainChange.WHOLE_BEFORE_IMAGE : pattern | Long.MIN_VALUE;
    }

    private boolean walk(Table table, int from, int to, boolean lengths) {
        List<Column> defined = table.columns();
        int limit = defined.size();
        int previous = -1;
        int count = 0;
        long seen = pattern;
        int at = from;
        for (; at < to; count++) {
            long head = bytes.getLong(at);
            int index = Survey.u16(head >> 48, little);
            if (index <= previous || index >= limit || !isSound(head) || (lengths && !fits(defined.get(index), head))) {
                return false;
            }
            seen = Long.rotateLeft(seen + index + 1, 23) * MIX;
            previous = index;
            at += size(head);
        }
        pattern = seen;
        columns = count;
        return at == to;
    }

    private boolean fits(Column column, long head) {
        int length = size(head) - Image.ENTRY_HEADER;
        int expected =
                column.width() > 0 ? column.width() : column.isLengthPrefixed() ? 2 + Survey.u16(head, little) : length;
        return length == expected || (char) (head >> 16) != 0;
    }
}

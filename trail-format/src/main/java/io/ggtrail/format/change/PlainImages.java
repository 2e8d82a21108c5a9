package io.ggtrail.format.change;

import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** The images of one of a survey's changes, read in place. Where anything is unusual, it says that it can't tell. */
final class PlainImages {
    private static final int ABSENT = -1;
    private static final int LONGEST_HASHED = 256;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** For each column: the size that it must have, -1 if its value states that, or 0 if any will do; then its largest size. */
    private static final PerTable<int[]> LENGTH_RULES = new PerTable<>(table -> table.columns().stream()
            .flatMapToInt(column -> IntStream.of(
                    column.width() > 0 ? Image.ENTRY_HEADER + column.width() : column.isLengthPrefixed() ? -1 : 0,
                    Image.ENTRY_HEADER
                            + (column.isLengthPrefixed() ? Short.BYTES : 0)
                            + Math.min(column.longestValue(), Character.MAX_VALUE)))
            .toArray());

    private final Survey survey;
    private final ByteBuffer bytes;
    private final boolean little;
    private final boolean littleLength;

    /** A column is copied here, so that it is hashed by the same code as a decoded one. */
    private final ByteBuffer copy = ByteBuffer.allocate(LONGEST_HASHED + Long.BYTES);

    private final Image copied;

    private final ImageSum sum = new ImageSum();

    private int aimedAt = -1;
    private boolean found;
    // The before image or the only one, and then the after image or nothing.
    private int firstFrom;
    private int firstTo;
    private int secondFrom;
    private int secondTo;

    // Where the last column that was looked for is in each.
    private int inFirst;
    private int inSecond;

    PlainImages(Survey survey) {
        this.survey = survey;
        this.bytes = survey.bytes;
        this.little = survey.orders.fields();
        this.littleLength = survey.orders.beforeLength();
        this.copied = new Image.Pointer().aim(copy.array(), 0, LONGEST_HASHED, little);
    }

    /** False if the images cannot be found. */
    private boolean aim(int entry) {
        if (entry != aimedAt) {
            aimedAt = entry;
            int first = survey.first(entry);
            int prefix = Survey.lengthPrefix(survey.kind(entry));
            firstFrom = first + Survey.DATA + prefix;
            secondTo = survey.mainDataEnd(entry);
            long stated = bytes.getLong(first + Survey.DATA);
            int wide = littleLength ? Integer.reverseBytes((int) (stated >> 32)) : (int) (stated >> 32);
            int statedLength = prefix == Short.BYTES ? Survey.u16(stated >> 48, little) : wide;
            // Operations come at random, so a mask chooses between one image and two.
            int length = choose(-prefix >> 31, statedLength, secondTo - firstFrom);
            found = (length | (secondTo - firstFrom - length)) >= 0;
            firstTo = secondFrom = firstFrom + length;
            if (survey.main(entry) != first && prefix == 0) {
                firstTo = survey.dataEnd(first);
                secondFrom = survey.main(entry) + Survey.DATA;
            }
        }
        return found;
    }

    private static int choose(int mask, int ifSet, int ifClear) {
        return (ifSet & mask) | (ifClear & ~mask);
    }

    /** Whether it has a before image with a column in it. */
    boolean hasBefore(int entry) {
        int kind = survey.kind(entry);
        return aim(entry)
                && firstTo > firstFrom
                && (secondFrom < secondTo
                        || Survey.ioType(kind) == RecordType.DELETE.code()
                        || Survey.lengthPrefix(kind) > 0
                        || survey.main(entry) != survey.first(entry));
    }

    boolean hasTwoImages(int entry) {
        return aim(entry) && ((firstFrom - firstTo) & (secondFrom - secondTo)) < 0;
    }

    private boolean locate(int entry, Column column) {
        if (!aim(entry)) {
            return false;
        }
        inFirst = find(column, firstFrom, firstTo);
        inSecond = find(column, secondFrom, secondTo);
        return true;
    }

    long fingerprint(int entry, Table table, Column column, boolean old) {
        return locate(entry, column)
                ? hash(entry, table, column, (old && inFirst != ABSENT) || inSecond == ABSENT ? inFirst : inSecond)
                : Fingerprint.UNDECODABLE;
    }

    long keptFingerprint(int entry, Table table, Column column) {
        if (!aim(entry)) {
            return Fingerprint.UNDECODABLE;
        }
        // A lone image is compared with itself, which is quicker than a branch.
        int two = (secondFrom - secondTo) >> 31;
        int otherFrom = choose(two, secondFrom, firstFrom);
        int otherTo = choose(two, secondTo, firstTo);
        inFirst = find(column, firstFrom, firstTo);
        // A key mostly lies at the same place in both images.
        if (inFirst == firstFrom) {
            int size = size(bytes.getLong(inFirst));
            if (size <= otherTo - otherFrom && isSame(inFirst, otherFrom, size)) {
                inSecond = otherFrom;
                return hash(entry, table, column, inFirst);
            }
        }
        inSecond = find(column, otherFrom, otherTo);
        return differs() ? Fingerprint.UNDECODABLE : hash(entry, table, column, inFirst == ABSENT ? inSecond : inFirst);
    }

    boolean mayAlter(int entry, Column column) {
        return !locate(entry, column) || differs();
    }

    private long hash(int entry, Table table, Column column, int at) {
        // A column is only proven absent from an image that tiles.
        boolean absent = inFirst == ABSENT || (inSecond == ABSENT && secondTo > secondFrom);
        if (at == ABSENT || (absent && pattern(entry, table) == 0)) {
            return Fingerprint.UNDECODABLE;
        }
        long head = bytes.getLong(at);
        int length = size(head);
        // Most keys are whole numbers, and such a number is its own fingerprint.
        boolean digits = column.kind() == Column.Kind.NUMBER_AS_TEXT
                && column.isLengthPrefixed()
                && (char) (head >> 16) == 0
                && Survey.u16(head, little) == length - Long.BYTES;
        long number = digits
                ? Digits.value(bytes, at + Long.BYTES, length - Long.BYTES)
                : isWholeLong(column, head) ? bytes.getLong(at + Image.ENTRY_HEADER) : -1;
        return number >= 0 ? number : hashOfCopy(column, at, length);
    }

    private boolean isWholeLong(Column column, long head) {
        return column.kind().isBinaryInteger()
                && column.width() == Long.BYTES
                && column.definition().scale() == 0
                && (char) (head >> 16) == 0
                && size(head) == Image.ENTRY_HEADER + Long.BYTES;
    }

    private long hashOfCopy(Column column, int at, int length) {
        if (length > LONGEST_HASHED) {
            return Fingerprint.UNDECODABLE;
        }
        for (int done = 0; done < length; done += Long.BYTES) {
            copy.putLong(done, bytes.getLong(at + done));
        }
        return copied.fingerprint(column, 0);
    }

    private boolean differs() {
        // The first word holds the length, so the comparison ends before it can leave the shorter of the two.
        return (inFirst | inSecond) >= 0 && !isSame(inFirst, inSecond, size(bytes.getLong(inSecond)));
    }

    private boolean isSame(int one, int other, int length) {
        if (length >= Long.BYTES && length <= 3 * Long.BYTES) {
            // Three words that may overlap cover most keys, with no loop whose end comes at random.
            int last = length - Long.BYTES;
            return ((bytes.getLong(one) ^ bytes.getLong(other))
                            | (bytes.getLong(one + last / 2) ^ bytes.getLong(other + last / 2))
                            | (bytes.getLong(one + last) ^ bytes.getLong(other + last)))
                    == 0;
        }
        int done = 0;
        for (; length - done > Long.BYTES; done += Long.BYTES) {
            if (bytes.getLong(one + done) != bytes.getLong(other + done)) {
                return false;
            }
        }
        return length == 0
                || (bytes.getLong(one + done) ^ bytes.getLong(other + done))
                                >>> (Byte.SIZE * (Long.BYTES - length + done))
                        == 0;
    }

    private int find(Column column, int from, int to) {
        for (int at = from; at < to; ) {
            long head = bytes.getLong(at);
            int next = at + size(head);
            if (faults(head) < 0 || next > to) {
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

    /** Negative unless it has room for its null indicator, and that is 0000 or FFFF. NULLs come at random, so no branch. */
    private int faults(long head) {
        return (1 - (char) ((head >> 16) + 1)) | (size(head) - Image.ENTRY_HEADER);
    }

    long sum(int entry, Table table) {
        sum.reset();
        if (aim(entry) && firstTo == secondFrom) {
            sum.add(bytes, firstFrom, secondTo, little, table);
        } else if (found) {
            sum.add(bytes, firstFrom, firstTo, little, table);
            sum.add(bytes, secondFrom, secondTo, little, table);
        }
        return sum.value();
    }

    /** See {@link PlainChange#columnPattern}. */
    long pattern(int entry, Table table) {
        int limit = table.columns().size();
        if (!aim(entry)) {
            return 0;
        }
        int columns = count(firstFrom, firstTo, -1, limit);
        if ((columns | count(secondFrom, secondTo, -1, limit)) < 0) {
            return 0;
        } else if (columns == limit && hasBefore(entry)) {
            return PlainChange.WHOLE_BEFORE_IMAGE;
        }
        int kind = Survey.ioType(survey.kind(entry)) << 1 | (survey.main(entry) == survey.first(entry) ? 0 : 1);
        return withIndexes(withIndexes(kind, firstFrom, firstTo) * MIX, secondFrom, secondTo) | Long.MIN_VALUE;
    }

    /** False also where the key is not at the start of the row. */
    boolean isWholeAndKeepsKey(int entry, Table table) {
        int columns = table.columns().size();
        int keys = table.leadingKeyColumns();
        if (keys < 0 || !hasBefore(entry)) {
            return false;
        }
        int at = firstFrom;
        int keyEnd = at;
        int faults = 0;
        int index = 0;
        for (; index < columns && at < firstTo; index++) {
            long head = bytes.getLong(at);
            faults |= -(Survey.u16(head >> 48, little) ^ index) | faults(head);
            at += size(head);
            keyEnd = index < keys ? at : keyEnd;
        }
        int keyLength = keyEnd - firstFrom;
        return at == firstTo
                && index == columns
                && faults >= 0
                && (secondFrom == secondTo
                        || (keyLength <= secondTo - secondFrom
                                && isSame(firstFrom, secondFrom, keyLength)
                                && count(secondFrom + keyLength, secondTo, keys - 1, columns) >= 0));
    }

    /** How many columns an image has; -1 unless they tile it, and their indexes ascend between the two bounds. */
    private int count(int from, int to, int above, int limit) {
        int previous = above;
        int count = 0;
        int faults = 0;
        int at = from;
        for (; at < to; count++) {
            long head = bytes.getLong(at);
            int index = Survey.u16(head >> 48, little);
            faults |= (index - previous - 1) | faults(head);
            previous = index;
            at += size(head);
        }
        return at == to && faults >= 0 && previous < limit ? count : -1;
    }

    private long withIndexes(long seed, int from, int to) {
        long hash = seed;
        for (int at = from; at < to; at += size(bytes.getLong(at))) {
            hash = Long.rotateLeft(hash + (bytes.getLong(at) >>> 48) + 1, 23) * MIX;
        }
        return hash;
    }

    /** Whether the images tile into the table's columns, and each value plainly has the length that its type asks for. */
    boolean areSound(int entry, Table table) {
        int[] rules = LENGTH_RULES.get(table);
        return aim(entry) && fits(firstFrom, firstTo, rules) && fits(secondFrom, secondTo, rules);
    }

    private boolean fits(int from, int to, int[] rules) {
        int previous = -1;
        int faults = 0;
        int at = from;
        while (at < to) {
            long head = bytes.getLong(at);
            int index = Survey.u16(head >> 48, little);
            if (2 * index >= rules.length) {
                return false;
            }
            int rule = rules[2 * index];
            int size = size(head);
            int expected = rule > 0 ? rule : rule < 0 ? Long.BYTES + Survey.u16(head, little) : size;
            int misfit = (size ^ expected) & ~(int) (short) (head >> 16);
            faults |= (index - previous - 1) | faults(head) | -misfit | (rules[2 * index + 1] - size);
            previous = index;
            at += size;
        }
        return at == to && faults >= 0;
    }
}

package io.ggtrail.format;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in a trail.
 *
 * @param seqno the file's sequence number
 * @param rba the byte offset in that file, uncompressed
 */
public record Position(long seqno, long rba) implements Comparable<Position> {
    public static final Position START = new Position(0, 0);
    public static final Position END = new Position(Long.MAX_VALUE, Long.MAX_VALUE);

    /** Reads {@code SEQNO:RBA}. */
    public static Position parse(String text) {
        int colon = text.indexOf(':');
        if (colon < 0) {
            throw new TrailException("'" + text + "' is not a position: write SEQNO:RBA, such as 7:5310");
        }
        return new Position(parseNumber(text.substring(0, colon)), parseNumber(text.substring(colon + 1)));
    }

    /** Reads a sequence number or an RBA, with or without thousands separators. */
    public static long parseNumber(String text) {
        String digits = text.strip();
        if (!Digits.PLAIN_OR_GROUPED.matcher(digits).matches()) {
            throw new TrailException("'" + text + "' is not a whole number, such as 5310 or 5,310");
        }
        return Long.parseLong(digits.replace(",", ""));
    }

    public boolean isBefore(Position other) {
        return compareTo(other) < 0;
    }

    /** A bound that every earlier position is at or before. */
    public Position justBefore() {
        return new Position(seqno, rba - 1);
    }

    public boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Position other) {
        return seqno != other.seqno ? Long.compare(seqno, other.seqno) : Long.compare(rba, other.rba);
    }

    // Written out because linking a record's own equals and hashCode costs a fifth of a short run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position position && compareTo(position) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(seqno * 0x9E3779B97F4A7C15L + rba);
    }

    @Override
    public String toString() {
        return seqno + ":" + rba;
    }

    private static final class Digits {
        static final Pattern PLAIN_OR_GROUPED = Pattern.compile("\\d{1,18}|\\d{1,3}(,\\d{3}){1,5}");
    }
}

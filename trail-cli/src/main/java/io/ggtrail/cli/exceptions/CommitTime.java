package io.ggtrail.cli.exceptions;

import io.ggtrail.format.DateText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The commit time that an exception gives. It is in the Replicat's zone, which is seldom stated.
 *
 * @param local as it is written
 * @param precision the seconds in its last unit: 1, 60, or those of a day
 * @param offset its zone, where it states one
 */
public record CommitTime(
        LocalDateTime local, int precision, @Nullable ZoneOffset offset) {
    /** Every zone is a whole number of these from GMT. */
    private static final int QUARTER_HOUR = 900;

    private static final int WESTMOST = -12 * 3600;
    private static final int EASTMOST = 14 * 3600;
    private static final int DAY = 86_400;

    /** Null for text that is not certainly a time, which then contradicts no record. */
    static @Nullable CommitTime of(@Nullable String text) {
        DateText parts = text == null ? null : DateText.parse(text);
        LocalDateTime local = parts == null ? null : parts.toSeconds();
        return parts == null || local == null
                ? null
                : new CommitTime(local, (int) parts.precision().getDuration().toSeconds(), parts.offset());
    }

    /** Whether a record committed then can show this time in some zone, with what lies beyond the precision cut or rounded. */
    boolean fits(Instant committed) {
        long ahead = epochSecond() - committed.getEpochSecond();
        // The offset must lie between these two.
        long least = Math.max(WESTMOST, ahead - (precision == DAY ? 0 : (precision + 1) / 2));
        long most = Math.min(EASTMOST, ahead + precision - 1);
        return offset == null
                ? Math.floorDiv(most, QUARTER_HOUR) * QUARTER_HOUR >= least
                : least <= offset.getTotalSeconds() && offset.getTotalSeconds() <= most;
    }

    /** Sorts records by their second of the quarter hour, which no zone changes, and by two days, which one spans at most. */
    public static long slot(long epochSecond) {
        return Math.floorDiv(epochSecond, 2L * DAY) * QUARTER_HOUR + Math.floorMod(epochSecond, QUARTER_HOUR);
    }

    /** The slots of every record that {@link #fits} a time to the second. */
    public LongStream slots() {
        return LongStream.of(epochSecond() - EASTMOST, epochSecond() - WESTMOST)
                .flatMap(second -> LongStream.of(slot(second), slot(second - 1)))
                .distinct();
    }

    private long epochSecond() {
        return local.toEpochSecond(ZoneOffset.UTC);
    }

    @Override
    public String toString() {
        return (precision == DAY ? local.toLocalDate() : local).toString().replace('T', ' ')
                + (offset == null ? "" : " " + offset);
    }
}

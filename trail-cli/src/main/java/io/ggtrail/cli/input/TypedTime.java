package io.ggtrail.cli.input;

import io.ggtrail.format.DateText;
import io.ggtrail.format.TrailException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A time as people type it. It needs a zone, because GoldenGate reports in local time and trails are in GMT. */
public final class TypedTime {
    private TypedTime() {}

    /** {@code zone} is the user's {@code --zone}, if there is one. */
    public static Instant parse(String text, @Nullable ZoneId zone) {
        return parse(text, zone, false);
    }

    /** The same for the end of a span, where a bare date stands for the last instant of that day. */
    public static Instant parseEnd(String text, @Nullable ZoneId zone) {
        return parse(text, zone, true);
    }

    private static Instant parse(String text, @Nullable ZoneId zone, boolean end) {
        if (text.startsWith("-")) {
            return ago(text);
        }
        DateText parts = DateText.parse(text);
        LocalDateTime local = parts == null || parts.centuryGuessed() ? null : parts.local();
        if (parts == null || local == null) {
            throw new TrailException(
                    "'" + text + "' is not a time, such as 2015-11-05T13:45:39-05:00, or -2h for two hours ago");
        }
        ZoneId stated = parts.zone().isEmpty() ? zone : zone(parts.zone());
        if (stated == null) {
            throw new TrailException(
                    "the time '" + text + "' needs a zone: add an offset such as Z or -05:00, or give --zone");
        }
        if (parts.precision() == ChronoUnit.DAYS) {
            // A day need not have 24 hours, nor start at midnight.
            Instant start = local.toLocalDate()
                    .plusDays(end ? 1 : 0)
                    .atStartOfDay(stated)
                    .toInstant();
            return end ? start.minusNanos(1) : start;
        }
        List<ZoneOffset> offsets = stated.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new TrailException("a clock change in " + stated
                    + (offsets.isEmpty() ? " skips '" + text + "'" : " makes '" + text + "' ambiguous")
                    + "; give it with an offset");
        }
        return local.toInstant(offsets.get(0));
    }

    private static Instant ago(String text) {
        if (!text.matches("-\\d{1,6}[smhdw]")) {
            throw new TrailException("'" + text + "' is not a time before now, such as -90s, -15m, -2h, -30d or -1w");
        }
        long[] seconds = {1, 60, 3600, 86_400, 7 * 86_400};
        int last = text.length() - 1;
        return Instant.now()
                .minusSeconds(Long.parseLong(text, 1, last, 10) * seconds["smhdw".indexOf(text.charAt(last))]);
    }

    public static ZoneId zone(String name) {
        ZoneId zone = name.equalsIgnoreCase("local") ? ZoneId.systemDefault() : DateText.zoneNamed(name);
        if (zone == null) {
            throw new TrailException("unknown zone '" + name
                    + "'; give a region such as America/New_York, an offset such as -05:00, UTC or local");
        }
        return zone;
    }
}

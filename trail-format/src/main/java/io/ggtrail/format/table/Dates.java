package io.ggtrail.format.table;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.DateText;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as column values. One with a zone is an instant, and is respelled in UTC. */
final class Dates {
    static final String UTC = " +00:00";

    private static final Pattern TIME = Pattern.compile("(\\d\\d:\\d\\d:\\d\\d)(?:(\\.\\d*[1-9])0*|\\.0*)?");

    private Dates() {}

    /** Null if the text is no date or time, or if its century or its zone leaves the instant open. */
    static @Nullable String canonical(String text) {
        DateText parts = DateText.parse(text);
        if (parts == null) {
            return timeOfDay(text);
        }
        LocalDateTime local = parts.toSeconds();
        if (parts.centuryGuessed() || (local == null && !parts.date().contains("-00"))) {
            return null;
        }
        if (parts.zone().isEmpty()) {
            return parts.date() + " " + parts.time() + parts.fraction();
        }
        ZoneOffset offset = parts.offset();
        if (local == null || offset == null || parts.precision() == ChronoUnit.DAYS) {
            return null;
        }
        LocalDateTime utc = local.minusSeconds(offset.getTotalSeconds());
        return utc.toLocalDate() + " " + utc.toLocalTime() + (utc.getSecond() == 0 ? ":00" : "") + parts.fraction()
                + UTC;
    }

    private static @Nullable String timeOfDay(String text) {
        Matcher time = TIME.matcher(text);
        return time.matches() ? time.group(1) + requireNonNullElse(time.group(2), "") : null;
    }

    /** The type that holds just what the text has; null if none holds all of it. */
    static @Nullable Temporal temporal(String text) {
        LocalDateTime plain = plain(text);
        if (plain != null) {
            return plain;
        }
        DateText parts = DateText.parse(text);
        if (parts == null) {
            try {
                return LocalTime.parse(requireNonNullElse(timeOfDay(text), ""));
            } catch (DateTimeException impossible) {
                return null;
            }
        }
        LocalDateTime local = parts.local();
        if (local == null || parts.zone().isEmpty()) {
            return local != null && parts.precision() == ChronoUnit.DAYS ? local.toLocalDate() : local;
        }
        ZoneOffset offset = parts.offset();
        return offset == null ? null : local.atOffset(offset);
    }

    /** Nearly every value is spelled {@code 1995-12-31 15:00:00}, and the grammar takes twenty times as long. Null for any other. */
    private static @Nullable LocalDateTime plain(String text) {
        String shape = "0000-00-00 00:00:00";
        boolean fits = text.length() == shape.length();
        for (int at = 0; fits && at < shape.length(); at++) {
            fits = shape.charAt(at) == '0'
                    ? text.charAt(at) >= '0' && text.charAt(at) <= '9'
                    : text.charAt(at) == shape.charAt(at);
        }
        return fits
                ? new DateText(text.substring(0, 10), text.substring(11), "", ChronoUnit.SECONDS, "", false).toSeconds()
                : null;
    }

    /** The zone as it is written, or nothing. */
    static String zone(String text) {
        DateText parts = DateText.parse(text);
        return parts == null ? "" : parts.zone();
    }
}

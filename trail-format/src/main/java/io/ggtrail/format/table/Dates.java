package io.ggtrail.format.table;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and times in column values. One with a zone is an instant, and is respelled in UTC. */
final class Dates {
    static final String UTC = " +00:00";

    private static final Pattern DATE_TIME = Pattern.compile("(\\d{4})[-/](0\\d|1[0-2])[-/]([0-2]\\d|3[01])"
            + "(?:[ :T](\\d\\d:\\d\\d)(:\\d\\d)?(?:\\.(\\d*?)0*)? ?([-+]\\d.*|[A-Za-z].*)?)?");
    private static final String MONTHS = "JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC";
    private static final Pattern DAY_FIRST =
            Pattern.compile("(?i)(\\d\\d?)(?:\\.(\\d\\d?)\\.|[- ](" + MONTHS + ")[- ])(\\d{4})(.*)");
    private static final Pattern TIME = Pattern.compile("(\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d*?)0*)?");

    private Dates() {}

    /** Respells a date that can only be day-first. Other text stays as it is. */
    static String yearFirst(String text) {
        Matcher parts = DAY_FIRST.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        int month = parts.group(2) != null
                ? Integer.parseInt(parts.group(2))
                : MONTHS.indexOf(parts.group(3).toUpperCase(Locale.ROOT)) / 4 + 1;
        return String.format(
                Locale.ROOT, "%s-%02d-%02d%s", parts.group(4), month, Integer.parseInt(parts.group(1)), parts.group(5));
    }

    /** Null if the text is no date or time, or if its zone doesn't settle an instant. */
    static @Nullable String canonical(String text) {
        Matcher parts = DATE_TIME.matcher(text);
        if (!parts.matches()) {
            Matcher time = TIME.matcher(text);
            return time.matches() ? time.group(1) + fraction(time.group(2)) : null;
        }
        String local = parts.group(1) + "-" + parts.group(2) + "-" + parts.group(3) + " "
                + requireNonNullElse(parts.group(4), "00:00") + requireNonNullElse(parts.group(5), ":00");
        if (parts.group(7) == null) {
            return local + fraction(parts.group(6));
        }
        String utc = Zones.inUtc(local, parts.group(7));
        return utc == null ? null : utc + fraction(parts.group(6)) + UTC;
    }

    /** The type that holds just what the text has; null if none holds all of it. */
    static @Nullable Temporal temporal(String text) {
        Matcher parts = DATE_TIME.matcher(text);
        try {
            if (!parts.matches()) {
                Matcher time = TIME.matcher(text);
                return time.matches() ? LocalTime.parse(time.group(1) + fraction(time.group(2))) : null;
            }
            LocalDate date = LocalDate.parse(parts.group(1) + "-" + parts.group(2) + "-" + parts.group(3));
            if (parts.group(4) == null) {
                return date;
            }
            LocalDateTime local = date.atTime(LocalTime.parse(
                    parts.group(4) + requireNonNullElse(parts.group(5), ":00") + fraction(parts.group(6))));
            if (parts.group(7) == null) {
                return local;
            }
            ZoneOffset offset = Zones.offsetAt(local, parts.group(7));
            return offset == null ? null : local.atOffset(offset);
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    /** The zone as it is written, or nothing. */
    static String zone(String text) {
        Matcher parts = DATE_TIME.matcher(text.strip());
        return parts.matches() ? requireNonNullElse(parts.group(7), "") : "";
    }

    private static String fraction(@Nullable String digits) {
        return digits == null || digits.isEmpty() ? "" : "." + digits;
    }

    /** Apart, since most trails have no zoned value and the list of regions is slow to load. */
    private static final class Zones {
        private static final DateTimeFormatter SECONDS =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

        /** Oracle writes regions in upper case. */
        private static final Map<String, String> REGIONS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        static {
            ZoneId.getAvailableZoneIds().forEach(region -> REGIONS.put(region, region));
        }

        static @Nullable String inUtc(String local, String zone) {
            try {
                LocalDateTime time = LocalDateTime.parse(local.replace(' ', 'T'));
                ZoneOffset offset = offsetAt(time, zone);
                return offset == null ? null : SECONDS.format(time.minusSeconds(offset.getTotalSeconds()));
            } catch (DateTimeException unknown) {
                return null;
            }
        }

        /** Null where a clock change skips or repeats the time. */
        static @Nullable ZoneOffset offsetAt(LocalDateTime time, String zone) {
            boolean oneDigitHour = zone.indexOf(':') == 2;
            String id = oneDigitHour ? zone.charAt(0) + "0" + zone.substring(1) : REGIONS.getOrDefault(zone, zone);
            List<ZoneOffset> offsets = ZoneId.of(id).getRules().getValidOffsets(time);
            return offsets.size() == 1 ? offsets.get(0) : null;
        }
    }
}

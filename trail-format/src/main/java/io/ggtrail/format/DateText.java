package io.ggtrail.format;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date as a trail, a person or an export spells it: {@code 1995-12-31 15:00}, {@code 31.12.1995} or
 * {@code 31-DEC-95 03.00.00 PM}, each perhaps with a zone. It need not be a day of the calendar, as MySQL's zero dates are not.
 *
 * @param date as {@code 1995-12-31}
 * @param time as {@code 15:00:00}; midnight if the text has none
 * @param fraction of the second, with its point and without trailing zeros, or nothing
 * @param precision the last unit that is written: days, minutes or seconds
 * @param zone as it is written, or nothing
 * @param centuryGuessed whether the year has two digits, and was taken to lie between 1970 and 2069
 */
public record DateText(
        String date, String time, String fraction, ChronoUnit precision, String zone, boolean centuryGuessed) {
    private static final String MONTHS = "JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC";
    private static final Pattern SYNTAX =
            Pattern.compile("(?i)(?:(?<year>\\d{4})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)"
                    + "|(?<firstDay>\\d\\d?)(?:\\.(?<secondMonth>\\d\\d?)\\.(?=\\d{4})|[- ](?<name>" + MONTHS
                    + ")[- ])(?<lastYear>\\d{4}|\\d\\d))"
                    + "(?:[ T:]+(?<hour>\\d\\d?)[:.](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d)(?:[.,](?<fraction>\\d*?)0*)?)?(?: ?(?<half>[AP])M\\b)?)?"
                    + " ?(?<zone>[-+]\\d[\\d:]*|[A-Z][-+\\w/:]*(?: [A-Z]+)?)?");

    /** Null if the text is not in one of these forms. */
    public static @Nullable DateText parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            return null;
        }
        String year = requireNonNullElse(parts.group("year"), parts.group("lastYear"));
        String century = year.length() > 2 ? "" : year.charAt(0) < '7' ? "20" : "19";
        String day = requireNonNullElse(parts.group("day"), parts.group("firstDay"));
        String fraction = requireNonNullElse(parts.group("fraction"), "");
        return new DateText(
                century + year + "-" + twoDigits(month(parts)) + "-" + twoDigits(day),
                twoDigits(hour(parts)) + ":" + twoDigits(parts.group("minute")) + ":"
                        + twoDigits(parts.group("second")),
                fraction.isEmpty() ? "" : "." + fraction,
                parts.group("hour") == null
                        ? ChronoUnit.DAYS
                        : parts.group("second") == null ? ChronoUnit.MINUTES : ChronoUnit.SECONDS,
                requireNonNullElse(parts.group("zone"), ""),
                !century.isEmpty());
    }

    private static String month(Matcher parts) {
        String name = parts.group("name");
        return name == null
                ? requireNonNullElse(parts.group("month"), parts.group("secondMonth"))
                : Integer.toString(MONTHS.indexOf(name.toUpperCase(Locale.ROOT)) / "JAN|".length() + 1);
    }

    private static @Nullable String hour(Matcher parts) {
        String half = parts.group("half");
        return half == null
                ? parts.group("hour")
                : Integer.toString(Integer.parseInt(parts.group("hour")) % 12 + (half.equalsIgnoreCase("P") ? 12 : 0));
    }

    private static String twoDigits(@Nullable String digits) {
        return digits == null ? "00" : digits.length() == 1 ? "0" + digits : digits;
    }

    /** Null if the calendar or the clock has no such time, or if its fraction is finer than nanoseconds. */
    public @Nullable LocalDateTime local() {
        LocalDateTime whole = toSeconds();
        return whole == null || fraction.length() > ".123456789".length()
                ? null
                : whole.withNano(fraction.isEmpty() ? 0 : Integer.parseInt((fraction + "00000000"), 1, 10, 10));
    }

    /** Without its fraction. Null if the calendar or the clock has no such time. */
    public @Nullable LocalDateTime toSeconds() {
        try {
            return LocalDateTime.of(
                    Integer.parseInt(date, 0, 4, 10),
                    pair(date, 5),
                    pair(date, 8),
                    pair(time, 0),
                    pair(time, 3),
                    pair(time, 6));
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    private static int pair(String digits, int at) {
        return Integer.parseInt(digits, at, at + 2, 10);
    }

    /** Null if it has no zone that is known, or if a clock change there skips or repeats the time. */
    public @Nullable ZoneOffset offset() {
        ZoneId stated = zone.isEmpty() ? null : zoneNamed(zone);
        return stated == null ? null : offsetIn(stated);
    }

    /** Null if a clock change in that zone skips or repeats the time. */
    public @Nullable ZoneOffset offsetIn(ZoneId place) {
        LocalDateTime local = toSeconds();
        List<ZoneOffset> offsets = local == null ? List.of() : place.getRules().getValidOffsets(local);
        return offsets.size() == 1 ? offsets.get(0) : null;
    }

    /** An offset, or a region in any letter case. Null if there is none of that name. */
    public static @Nullable ZoneId zoneNamed(String name) {
        String id = name.contains("/") ? Regions.BY_NAME.getOrDefault(name, name) : name.toUpperCase(Locale.ROOT);
        int oneDigitHour = id.indexOf(':') - 1;
        if (oneDigitHour > 0 && !Character.isDigit(id.charAt(oneDigitHour - 1))) {
            id = id.substring(0, oneDigitHour) + "0" + id.substring(oneDigitHour);
        }
        try {
            return ZoneId.of(id);
        } catch (DateTimeException unknown) {
            String region = Regions.BY_NAME.get(name);
            return region == null ? null : ZoneId.of(region);
        }
    }

    /** Apart, since the list is slow to load and rarely needed. Oracle writes regions in upper case. */
    private static final class Regions {
        static final Map<String, String> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        static {
            ZoneId.getAvailableZoneIds().forEach(region -> BY_NAME.put(region, region));
        }
    }
}

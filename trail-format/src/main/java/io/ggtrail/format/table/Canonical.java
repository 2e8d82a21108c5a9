package io.ggtrail.format.table;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one spelling of each value, so that values compare by type and not as they were typed or stored. */
final class Canonical {
    /** Far past any database's numbers; spelling out 1E999999999 would fill the heap. */
    private static final int LARGEST_EXPONENT = 400;

    private Canonical() {}

    static @Nullable String of(Column.Kind kind, String text) {
        return switch (kind) {
            case TEXT -> text;
            case PADDED_TEXT -> withoutPadding(text);
            case NUMBER_AS_TEXT, SIGNED_INTEGER, UNSIGNED_INTEGER, FLOAT -> number(text.strip());
            case DATE_TIME -> Dates.canonical(yearFirst(text.strip()));
            case BINARY, GUID, UNKNOWN -> text.strip().toUpperCase(Locale.ROOT);
        };
    }

    /** Respells a date that can only be day-first, such as 31.12.1995 or 31-DEC-1995. Other text stays as it is. */
    static String yearFirst(String text) {
        boolean dayFirst = text.length() >= 10
                && (!Character.isDigit(text.charAt(1)) || !Character.isDigit(text.charAt(2)))
                && Character.isDigit(text.charAt(0));
        Matcher parts = dayFirst ? Dates.DAY_FIRST.matcher(text) : null;
        if (parts == null || !parts.matches()) {
            return text;
        }
        int month = parts.group(2) != null
                ? Integer.parseInt(parts.group(2))
                : Dates.MONTHS.indexOf(parts.group(3).toUpperCase(Locale.ROOT)) / 4 + 1;
        return String.format(
                Locale.ROOT, "%s-%02d-%02d%s", parts.group(4), month, Integer.parseInt(parts.group(1)), parts.group(5));
    }

    private static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    static @Nullable String number(String text) {
        if (isPlainInteger(text)) {
            return text;
        }
        if (text.length() > LARGEST_EXPONENT || !hasOnlyCharactersOfNumbers(text)) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text);
            return Math.abs((long) number.scale()) > LARGEST_EXPONENT
                    ? null
                    : number.stripTrailingZeros().toPlainString();
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    /** Every row's key may come here, and an exception for each would cost more than the rest of the scan. */
    private static boolean hasOnlyCharactersOfNumbers(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (!Character.isDigit(text.charAt(at)) && "+-.eE".indexOf(text.charAt(at)) < 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPlainInteger(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < (at == 0 ? '1' : '0') || text.charAt(at) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static final class Dates {
        private static final Pattern DATE_TIME = Pattern.compile(
                "(\\d{4})[-/](\\d\\d)[-/](\\d\\d)(?:[ :T](\\d\\d:\\d\\d)(:\\d\\d)?(?:\\.(\\d*?)0*)?)? ?([-+]\\d.*|(?![AP]M)[A-Z].*)?");
        private static final String MONTHS = "JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC";
        private static final Pattern DAY_FIRST =
                Pattern.compile("(?i)(\\d\\d?)(?:\\.(\\d\\d?)\\.|[- ](" + MONTHS + ")[- ])(\\d{4})(.*)");
        private static final Pattern TIME = Pattern.compile("(\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d*?)0*)?");

        static @Nullable String canonical(String text) {
            Matcher parts = DATE_TIME.matcher(text);
            if (!parts.matches()) {
                Matcher time = TIME.matcher(text);
                return time.matches() ? time.group(1) + fraction(time.group(2)) : null;
            }
            return parts.group(1) + "-" + parts.group(2) + "-" + parts.group(3) + " "
                    + requireNonNullElse(parts.group(4), "00:00") + requireNonNullElse(parts.group(5), ":00")
                    + fraction(parts.group(6)) + (parts.group(7) == null ? "" : " " + parts.group(7));
        }

        private static String fraction(@Nullable String digits) {
            return digits == null || digits.isEmpty() ? "" : "." + digits;
        }
    }
}

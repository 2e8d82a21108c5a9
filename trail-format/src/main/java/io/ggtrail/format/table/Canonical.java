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
            case DATE_TIME -> Dates.canonical(text.strip());
            case BINARY, GUID, UNKNOWN -> text.strip().toUpperCase(Locale.ROOT);
        };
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
        try {
            BigDecimal number = text.length() > LARGEST_EXPONENT ? null : new BigDecimal(text);
            return number == null || Math.abs((long) number.scale()) > LARGEST_EXPONENT
                    ? null
                    : number.stripTrailingZeros().toPlainString();
        } catch (NumberFormatException notANumber) {
            return null;
        }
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
                "(\\d{4})[-/](\\d\\d)[-/](\\d\\d)(?:[ :T](\\d\\d:\\d\\d)(:\\d\\d)?(?:\\.(\\d*?)0*)?)? ?([-+A-Z].*)?");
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

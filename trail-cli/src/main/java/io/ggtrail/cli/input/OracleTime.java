package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Oracle's default spelling of times, as in {@code 05-NOV-15 01.45.48.000000000 PM}. */
public final class OracleTime {
    private static final Pattern SYNTAX = Pattern.compile(
            "(?i)(\\d\\d)-([A-Z]{3})-(\\d\\d|\\d{4})(?: (\\d\\d)[.:](\\d\\d)[.:](\\d\\d)(?:[.,]\\d+)?(?: ([AP])M)?( .*)?)?");
    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");

    private OracleTime() {}

    /** Such a time as {@link TypedTime} takes it. Other text stays as it is. */
    public static String respelled(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String year = parts.group(3);
        String date = (year.length() > 2 ? "" : year.charAt(0) < '7' ? "20" : "19") + year + "-"
                + (MONTHS.indexOf(parts.group(2).toUpperCase(Locale.ROOT)) + 1) + "-" + parts.group(1);
        if (parts.group(4) == null) {
            return date;
        }
        int hour = Integer.parseInt(parts.group(4));
        hour = parts.group(7) == null ? hour : hour % 12 + (parts.group(7).equalsIgnoreCase("P") ? 12 : 0);
        return date + " " + hour + ":" + parts.group(5) + ":" + parts.group(6) + requireNonNullElse(parts.group(8), "");
    }
}

package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The time from a change's commit to the logging of its failure. */
final class Lag {
    /** Oracle's default spelling, as in {@code 05-NOV-15 01.45.48.000000000 PM}. */
    private static final Pattern ORACLE = Pattern.compile(
            "(?i)(\\d\\d)-([A-Z]{3})-(\\d\\d|\\d{4}) (\\d\\d)[.:](\\d\\d)[.:](\\d\\d)(?:\\.\\d+)?(?: ([AP])M)?( .*)?");

    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");

    private Lag() {}

    /** Null unless both times are known in one zone: the row's two, or its logging time with an offset or {@code zone}. */
    static @Nullable Duration of(Explanation explanation, @Nullable ZoneId zone) {
        String logged = iso(explanation.row().text(Field.LOGGED));
        String committed = iso(explanation.row().text(Field.COMMIT_TIME));
        Change change = explanation.change();
        try {
            if (logged == null) {
                return null;
            }
            Instant zoned = TypedTime.ifZoned(logged);
            LocalDateTime loggedAt = TypedTime.ifLocal(logged);
            LocalDateTime committedAt = committed == null ? null : TypedTime.ifLocal(committed);
            if (zoned == null && loggedAt != null && committedAt != null) {
                return Duration.between(committedAt, loggedAt);
            }
            return change == null || (zoned == null && zone == null)
                    ? null
                    : Duration.between(change.commitTime(), TypedTime.parse(logged, zone));
        } catch (TrailException unreadable) {
            return null;
        }
    }

    /** Null for a date without a time of day, which would make the lag up. */
    private static @Nullable String iso(@Nullable String text) {
        Matcher oracle = ORACLE.matcher(requireNonNullElse(text, ""));
        if (!oracle.matches()) {
            return text != null && text.contains(":") ? text : null;
        }
        int hour = Integer.parseInt(oracle.group(4));
        hour = oracle.group(7) == null ? hour : hour % 12 + (oracle.group(7).equalsIgnoreCase("P") ? 12 : 0);
        return (oracle.group(3).length() == 2 ? "20" : "") + oracle.group(3) + "-"
                + (MONTHS.indexOf(oracle.group(2).toUpperCase(Locale.ROOT)) + 1) + "-" + oracle.group(1) + " " + hour
                + ":" + oracle.group(5) + ":" + oracle.group(6) + requireNonNullElse(oracle.group(8), "");
    }
}

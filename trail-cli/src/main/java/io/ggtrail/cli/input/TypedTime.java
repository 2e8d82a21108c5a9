package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A time as people type it. It needs a zone, because GoldenGate reports in local time and trails are in GMT. */
public final class TypedTime {
    private static final Pattern SYNTAX = Pattern.compile(
            "(?i)(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:[ T:]+(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?)? ?(Z|[-+]\\d\\d(?::?\\d\\d)?|[A-Z][-+\\w/:]+)?");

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
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            throw new TrailException("'" + text + "' is not a time, such as 2015-11-05T13:45:39-05:00");
        }
        ZoneId stated = parts.group(8) != null ? zone(parts.group(8)) : zone;
        if (stated == null) {
            throw new TrailException(
                    "the time '" + text + "' needs a zone: add an offset such as Z or -05:00, or give --zone");
        }
        LocalDateTime local = local(parts, text);
        if (parts.group(4) == null) {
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

    /** The instant, if the text states its own zone. */
    public static @Nullable Instant ifZoned(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        return parts.matches() && parts.group(8) != null ? parse(text, null) : null;
    }

    /** The date and time of day as written, or null if the text is not in this form. */
    public static @Nullable LocalDateTime ifLocal(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        return parts.matches() ? local(parts, text) : null;
    }

    private static LocalDateTime local(Matcher parts, String text) {
        try {
            int nanos = Integer.parseInt((requireNonNullElse(parts.group(7), "") + "000000000").substring(0, 9));
            return LocalDateTime.of(
                    number(parts, 1),
                    number(parts, 2),
                    number(parts, 3),
                    number(parts, 4),
                    number(parts, 5),
                    number(parts, 6),
                    nanos);
        } catch (DateTimeException impossible) {
            throw new TrailException("'" + text + "' is not a time: " + impossible.getMessage());
        }
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    public static ZoneId zone(String name) {
        try {
            return name.equalsIgnoreCase("local")
                    ? ZoneId.systemDefault()
                    : ZoneId.of(name.contains("/") ? name : name.toUpperCase(Locale.ROOT));
        } catch (DateTimeException unknown) {
            throw new TrailException("unknown zone '" + name
                    + "'; give a region such as America/New_York, an offset such as -05:00, UTC or local");
        }
    }
}

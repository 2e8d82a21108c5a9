package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Times as Logdump prints and takes them, in the shell's zone. */
final class Clock {
    private static final Pattern TYPED = Pattern.compile(
            "(?:(\\d{4}|\\d\\d)[-/](\\d\\d?)[-/](\\d\\d?))?[\\sT]*(?:(\\d\\d?)(?::(\\d\\d))?(?::(\\d\\d))?(?:\\.(\\d{1,6})(?:\\.(\\d{3}))?)?)?(?![\\w:/.-])");

    private Times times;

    Clock(ZoneId zone) {
        this.times = new Times(zone);
    }

    Times times() {
        return times;
    }

    void setZone(ZoneId zone) {
        times = new Times(zone);
    }

    /** {@code 2015/11/05 18:45:36.000.000} */
    String format(long time) {
        return format(times, time);
    }

    static String format(Times zone, long time) {
        String local = zone.local(time).replace('-', '/');
        return local.substring(0, local.length() - 3) + "." + local.substring(local.length() - 3);
    }

    /** Takes {@code [[yy]yy-mm-dd] [hh[:mm][:ss]]}, perhaps in quotes. Without a date, it is today. */
    long parse(Words words) {
        Words source = words.peek().matches("[\"'].*") ? new Words(words.unquoted("a time")) : words;
        MatchResult parts = source.take(TYPED);
        if (parts == null) {
            throw new TrailException("expected a time such as 2015-11-05 18:45:36");
        }
        String year = parts.group(1);
        String date = year == null
                ? LocalDate.now(times.zone()).toString()
                : (year.length() == 2 ? "20" : "") + year + "-" + parts.group(2) + "-" + parts.group(3);
        String time =
                part(parts, 4) + ":" + part(parts, 5) + ":" + part(parts, 6) + "." + part(parts, 7) + part(parts, 8);
        return TrailTime.of(TypedTime.parse(
                date + " " + time.substring(0, Math.min(time.length(), time.indexOf('.') + 7)),
                words.take("GMT", "UTC") ? ZoneOffset.UTC : times.zone()));
    }

    private static String part(MatchResult parts, int group) {
        return requireNonNullElse(parts.group(group), "00");
    }
}

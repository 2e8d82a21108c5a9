package io.ggtrail.cli.output;

import static io.ggtrail.cli.io.Printable.appendPadded;

import io.ggtrail.format.TrailTime;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Trail times in one zone. Remembers the last one, as a transaction's changes share theirs; for one thread. */
public final class Times {
    private final ZoneId zone;
    private final StringBuilder text = new StringBuilder();
    private long lastTime;
    private String local = "";
    private ZoneOffset offset = ZoneOffset.UTC;
    private @Nullable String iso;
    private @Nullable String readable;

    public Times(ZoneId zone) {
        this.zone = zone;
    }

    public ZoneId zone() {
        return zone;
    }

    /** {@code 2015-11-05T18:45:39.000000Z} */
    public String iso(long time) {
        moveTo(time);
        if (iso == null) {
            iso = local.replace(' ', 'T') + offset.getId();
        }
        return iso;
    }

    /** {@code 2015-11-05 18:45:39.000000 UTC} */
    public String readable(long time) {
        moveTo(time);
        if (readable == null) {
            readable = local + " " + (offset.getTotalSeconds() == 0 ? "UTC" : offset.getId());
        }
        return readable;
    }

    /** {@code 2015-11-05 18:45:39 UTC} */
    public String toSeconds(long time) {
        String full = readable(time);
        return full.substring(0, local.length() - ".000000".length()) + full.substring(local.length());
    }

    /** {@code 2015-11-05 18:45:39 to 19:00:00 UTC}: the date and the zone stand once where they can. */
    public String span(long earlier, long later) {
        String[] from = toSeconds(earlier).split(" ", -1);
        String[] to = toSeconds(later).split(" ", -1);
        return from[0] + " " + from[1] + (from[2].equals(to[2]) ? "" : " " + from[2]) + " to "
                + (from[0].equals(to[0]) ? "" : to[0] + " ") + to[1] + " " + to[2];
    }

    /** {@code 2015-11-05 18:45:39.000000}, for formats that fix their zone. */
    public String local(long time) {
        moveTo(time);
        return local;
    }

    // By hand, because DateTimeFormatter costs more than the rest of a change, and 15 ms of every start.
    private void moveTo(long time) {
        if (time == lastTime && !local.isEmpty()) {
            return;
        }
        Instant instant = TrailTime.toInstant(time);
        offset = zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(instant);
        LocalDateTime parts = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, offset);
        text.setLength(0);
        appendPadded(text, parts.getYear(), 4).append('-');
        appendPadded(text, parts.getMonthValue(), 2).append('-');
        appendPadded(text, parts.getDayOfMonth(), 2).append(' ');
        appendPadded(text, parts.getHour(), 2).append(':');
        appendPadded(text, parts.getMinute(), 2).append(':');
        appendPadded(text, parts.getSecond(), 2).append('.');
        local = appendPadded(text, instant.getNano() / 1000, 6).toString();
        lastTime = time;
        iso = null;
        readable = null;
    }
}

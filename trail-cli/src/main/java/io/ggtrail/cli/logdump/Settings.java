package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The commands that set or print a state. Without an argument, each prints it. */
final class Settings {
    private static final String RECLEN = "Display RecLen";
    private static final String TIMEOFFSET = "Timeoffset";

    private final Screen screen;
    private final Display display;
    private final Navigator navigator;
    private final Filter filter;
    private final Clock clock;
    private final Map<String, Long> limits = new LinkedHashMap<>();
    private String offsetName;

    Settings(Screen screen, Display display, Navigator navigator, Filter filter, Clock clock) {
        this.filter = filter;
        this.screen = screen;
        this.display = display;
        this.navigator = navigator;
        this.clock = clock;
        this.offsetName = clock.times().zone().equals(ZoneId.systemDefault())
                ? "LOCAL"
                : clock.times().zone().getId();
        limits.put("TRANSHIST", 0L);
        limits.put("TRANSRECLIMIT", 100L);
        limits.put("TRANSBYTELIMIT", 10_000L);
    }

    void toggle(Display.Switch which, Words words) {
        boolean detail = which == Display.Switch.DETAIL;
        if (words.isEmpty() && !detail) {
            printSwitch(which);
        } else if (detail && words.take("ROW")) {
            display.rebuiltRow = words.isEmpty() || onOrOff(words);
        } else if (which != Display.Switch.GHDR && words.take(detail ? "DATA" : "DET[AIL]")) {
            display.levels.put(which, words.isEmpty() || onOrOff(words) ? Display.Level.DETAIL : Display.Level.OFF);
        } else {
            boolean on = words.isEmpty() || onOrOff(words);
            boolean more = on && which != Display.Switch.GHDR && words.take(detail ? "DATA" : "DET[AIL]");
            display.levels.put(which, more ? Display.Level.DETAIL : on ? Display.Level.ON : Display.Level.OFF);
            display.rebuiltRow &= on || !detail;
        }
        words.requireEnd();
    }

    private static boolean onOrOff(Words words) {
        boolean on = words.take("ON");
        if (!on && !words.take("OFF")) {
            throw new TrailException("expected ON or OFF, found '" + words.remainder() + "'");
        }
        return on;
    }

    private void printSwitch(Display.Switch which) {
        boolean detail = which == Display.Switch.DETAIL;
        print(
                which.name(),
                (detail && display.level(which) == Display.Level.DETAIL ? "DATA" : display.level(which))
                        + (detail && display.rebuiltRow ? ", ROW" : ""));
    }

    void rollover(Words words) {
        if (words.isEmpty()) {
            print("ROLLOVER", navigator.rollover ? "ON" : "OFF");
        } else {
            navigator.rollover = onOrOff(words);
        }
        words.requireEnd();
    }

    void recLen(Words words) {
        boolean sets = !words.isEmpty();
        display.dumpLength = Math.min(Integer.MAX_VALUE, number(RECLEN, display.dumpLength, words));
        if (sets) {
            screen.line("Reclen set to " + display.dumpLength);
        }
    }

    void notifyEvery(Words words) {
        navigator.notifyEvery = number("NOTIFY", navigator.notifyEvery, words);
    }

    void limit(String name, Words words) {
        limits.put(name, number(name, limits.getOrDefault(name, 0L), words));
    }

    TransactionHistory.Limits limits() {
        List<Long> values = List.copyOf(limits.values());
        return new TransactionHistory.Limits(values.get(0), values.get(1), values.get(2));
    }

    private long number(String name, long current, Words words) {
        if (words.isEmpty()) {
            print(name, current);
            return current;
        }
        long value = words.number("a number");
        words.requireEnd();
        return value;
    }

    void timeOffset(Words words) {
        String typed = words.remainder().replace(" ", "");
        if (typed.isEmpty()) {
            print(TIMEOFFSET, offsetName);
            return;
        }
        clock.setZone(TypedTime.zone(typed));
        offsetName = typed.toUpperCase(Locale.ROOT);
    }

    /** Timestamps count in GMT, so both of these commands do. */
    void computeTimestamp(Words words) {
        long time = new Clock(ZoneOffset.UTC).parse(words);
        words.requireEnd();
        screen.line(Clock.format(new Times(ZoneOffset.UTC), time) + " GMT is JulianTimestamp " + time);
    }

    void interpretTimestamp(Words words) {
        long time = words.number("a timestamp");
        words.requireEnd();
        screen.line(time + " is " + Clock.format(new Times(ZoneOffset.UTC), time) + " GMT");
    }

    void time() {
        long now = TrailTime.of(Instant.now());
        screen.line(
                clock.format(now) + " " + offsetName + ", " + Clock.format(new Times(ZoneOffset.UTC), now) + " GMT");
    }

    void environment() {
        print("LOGTRAIL", navigator.isOpen() ? navigator.file().file : "none");
        print("POSITION", navigator.position() + (navigator.reverse ? ", in reverse" : ", forward"));
        Arrays.stream(Display.Switch.values()).forEach(this::printSwitch);
        print(RECLEN, display.dumpLength);
        print("Logtrail Filter", filter.isEnabled() ? "On" : "Off");
        print(TIMEOFFSET, offsetName);
        print("ROLLOVER", navigator.rollover ? "ON" : "OFF");
        print("NOTIFY", navigator.notifyEvery);
        limits.forEach(this::print);
        print("LOG", requireNonNullElse(screen.logPath(), "none"));
    }

    private void print(String name, Object value) {
        screen.line("%-20s: %s", name, value);
    }
}

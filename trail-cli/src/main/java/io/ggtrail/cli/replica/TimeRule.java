package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.DateText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Dates and times. {@code zone} is that of the ones that name none, if the user gave it. */
record TimeRule(
        TargetColumn target,
        @Nullable ExportColumn export,
        @Nullable ZoneId zone) implements ValueRule {
    private static final int NANO_DIGITS = 9;

    @Override
    public boolean agree(String trail, String seen) throws Incomparable {
        DateText held = parse(seen);
        LocalDateTime wanted = on(clockOf(held), parse(trail));
        LocalDateTime there = requireNonNull(held.local());
        long unit =
                unitOf(export != null ? export.fractionDigits() : requireNonNullElse(target.decimals(), NANO_DIGITS));
        long lost = wanted.get(ChronoField.NANO_OF_SECOND) % unit;
        LocalDateTime cut = wanted.minusNanos(lost);
        if (there.equals(cut) || (2 * lost >= unit && there.equals(cut.plusNanos(unit)))) {
            return true;
        }
        boolean fitsWhatIsShown = wanted.truncatedTo(held.precision()).equals(there);
        if (target.type() == TargetColumn.Type.DAY) {
            return fitsWhatIsShown;
        } else if (held.centuryGuessed() || (fitsWhatIsShown && held.precision() != ChronoUnit.SECONDS)) {
            throw lostAPart(seen);
        }
        return false;
    }

    private static long unitOf(int decimals) {
        return BigDecimal.TEN.pow(NANO_DIGITS - Math.min(decimals, NANO_DIGITS)).longValue();
    }

    private static Incomparable lostAPart(String seen) {
        return new Incomparable("'" + seen
                + "' lacks its century, its time of day or its seconds; export dates as 1995-12-31 15:00:00");
    }

    static DateText parse(String text) throws Incomparable {
        DateText parts = DateText.parse(text);
        if (parts == null || parts.local() == null) {
            throw new Incomparable(
                    "'" + StringUtils.abbreviate(text, 50) + "' is not a date such as 1995-12-31 15:00:00");
        }
        return parts;
    }

    /** Its offset, or null if it names no zone. */
    private static @Nullable ZoneOffset clockOf(DateText time) throws Incomparable {
        return time.zone().isEmpty() ? null : known(time.offset(), time);
    }

    private static ZoneOffset known(@Nullable ZoneOffset offset, DateText time) throws Incomparable {
        if (offset == null) {
            throw new Incomparable("the zone of " + time.date() + " " + time.time()
                    + " is not known, or a clock change makes that time ambiguous");
        }
        return offset;
    }

    /** What a clock with that offset shows at the time; null is the clock of times without a zone. */
    private LocalDateTime on(@Nullable ZoneOffset clock, DateText time) throws Incomparable {
        LocalDateTime local = requireNonNull(time.local());
        ZoneOffset own = clockOf(time);
        if (own == null && clock == null) {
            return local;
        }
        Instant instant = local.toInstant(own != null ? own : known(time.offsetIn(statedZone()), time));
        return LocalDateTime.ofInstant(instant, clock != null ? clock : statedZone());
    }

    private ZoneId statedZone() throws Incomparable {
        if (zone == null) {
            throw new Incomparable("only one side's times have a zone; name that of the other with --zone");
        }
        return zone;
    }

    private boolean isZoned(DateText time) {
        return target.type() == TargetColumn.Type.ZONED_TIME
                || (export != null && !time.zone().isEmpty());
    }

    @Override
    public String ofCell(String cell) {
        return cell;
    }

    @Override
    public String normal(String value) throws Incomparable {
        DateText time = parse(value);
        if (time.centuryGuessed()) {
            throw lostAPart(value);
        }
        return isZoned(time) ? spelled(on(ZoneOffset.UTC, time).atOffset(ZoneOffset.UTC)) : spelled(on(null, time));
    }

    static String spelled(LocalDateTime time) {
        // Several times as quick as a formatter, but it leaves out seconds that are zero.
        String clock = time.toLocalTime().toString();
        return time.toLocalDate() + " " + (clock.length() == "15:00".length() ? clock + ":00" : clock);
    }

    static String spelled(OffsetDateTime time) {
        return spelled(time.toLocalDateTime()) + " " + time.getOffset().getId().replace("Z", "+00:00");
    }

    /** A time keeps its own zone where the target stores one. */
    @Override
    public String written(String trail) throws Incomparable {
        DateText time = parse(trail);
        return isZoned(time) && !time.zone().isEmpty() ? trail : normal(trail);
    }

    @Override
    public boolean isKeptWhole(String trail) throws Incomparable {
        DateText time = parse(trail);
        return target.type() == TargetColumn.Type.DAY
                ? on(null, time).toLocalTime().equals(LocalTime.MIDNIGHT)
                : time.fraction().length() - 1 <= requireNonNullElse(target.decimals(), NANO_DIGITS);
    }

    @Override
    public List<Object> parameters(String trail) throws Incomparable {
        DateText time = parse(trail);
        return List.of(isZoned(time) ? on(ZoneOffset.UTC, time).atOffset(ZoneOffset.UTC) : on(null, time));
    }
}

package io.ggtrail.format;

import java.time.Instant;

/** GoldenGate's timestamps: microseconds since the start of the Julian period, in GMT. */
public final class TrailTime {
    private static final long UNIX_EPOCH = 210_866_760_000_000_000L;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long TWO_CENTURIES = 200 * 366 * 86_400L * MICROS_PER_SECOND;

    private TrailTime() {}

    public static Instant toInstant(long julianMicros) {
        long micros = julianMicros - UNIX_EPOCH;
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    public static long of(Instant time) {
        return UNIX_EPOCH + time.getEpochSecond() * MICROS_PER_SECOND + time.getNano() / 1000;
    }

    /** Whether a trail could have been written at that time, which tells a byte order from its reverse. */
    public static boolean isPlausible(long julianMicros) {
        return julianMicros >= UNIX_EPOCH && julianMicros < UNIX_EPOCH + TWO_CENTURIES;
    }
}

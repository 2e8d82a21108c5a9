package io.ggtrail.format.analysis;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** Changes by commit time, in buckets that get wider when there would be too many. */
public final class Rate {
    /** Each divides the next, so narrow buckets add up to wide ones. */
    private static final long[] STEPS = {1, 5, 15, 60, 300, 900, 3600, 21_600, 86_400, 604_800, 2_419_200, 31_449_600};

    private static final long MINUTE = 60;
    private static final int MAX_KEPT = 100_000;
    private static final int MAX_BARS = 40;

    /** Empty intervals are shown, unless there would be more rows than this. */
    private static final int MAX_FILLED = 2000;

    private final ZoneId zone;
    private final boolean fixed;
    private NavigableMap<Long, Long> buckets = new TreeMap<>();
    private long seconds;

    /** An interval of 0 chooses one that fits the trail. */
    Rate(long intervalSeconds, ZoneId zone) {
        this.zone = zone;
        this.fixed = intervalSeconds > 0;
        this.seconds = Math.max(1, intervalSeconds);
    }

    /** {@code runs} holds pairs of a trail time and how many changes have it, up to {@code end}. */
    void addAll(long[] runs, int end) {
        // No bucket of whole minutes divides one, so a minute's seconds need one look-up between them.
        long second = 0;
        long changes = 0;
        for (int run = 0; run < end; run += 2) {
            long next = TrailTime.toInstant(runs[run]).getEpochSecond();
            if (changes > 0
                    && (seconds % MINUTE != 0 || Math.floorDiv(next, MINUTE) != Math.floorDiv(second, MINUTE))) {
                add(second, changes);
                changes = 0;
            }
            second = next;
            changes += runs[run + 1];
        }
        if (changes > 0) {
            add(second, changes);
        }
    }

    private void add(long epochSecond, long changes) {
        buckets.merge(bucket(epochSecond), changes, Long::sum);
        boolean mayWiden = !fixed;
        while (mayWiden && span() >= MAX_BARS) {
            mayWiden = widen();
        }
        if (buckets.size() > MAX_KEPT) {
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    null,
                    "the trail's times fall in more than " + MAX_KEPT + " intervals; choose a longer one");
        }
    }

    private long bucket(long epochSecond) {
        long offset =
                zone.getRules().getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds();
        return epochSecond - Math.floorMod(epochSecond + offset, seconds);
    }

    private boolean widen() {
        int next = Arrays.binarySearch(STEPS, seconds) + 1;
        if (next == STEPS.length) {
            return false;
        }
        seconds = STEPS[next];
        NavigableMap<Long, Long> narrow = buckets;
        buckets = new TreeMap<>();
        narrow.forEach((start, changes) -> buckets.merge(bucket(start), changes, Long::sum));
        return true;
    }

    private long span() {
        return buckets.isEmpty() ? 0 : (buckets.lastKey() - buckets.firstKey()) / seconds;
    }

    public Duration interval() {
        return Duration.ofSeconds(seconds);
    }

    /** The changes in each interval, by its start. */
    public SortedMap<Instant, Long> changes() {

        for (long step = 1; step < span() && span() < MAX_FILLED; step++) {
            buckets.putIfAbsent(bucket(buckets.firstKey() + step * seconds + seconds / 2), 0L);
        }
        SortedMap<Instant, Long> byStart = new TreeMap<>();
        buckets.forEach((start, changes) -> byStart.put(Instant.ofEpochSecond(start), changes));
        return byStart;
    }
}

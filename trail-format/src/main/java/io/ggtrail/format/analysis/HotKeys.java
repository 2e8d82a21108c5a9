package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the keys with the most changes, in fixed memory. A key's hash chooses a bucket of a few cells, and a newcomer
 * takes the weakest one over with its weight. So a key has at least its cell's count and at most its weight, and the two
 * are equal unless the bucket overflowed.
 */
public final class HotKeys {
    /**
     * One of the hottest.
     *
     * @param position of one of its changes
     * @param changes how many it has
     * @param exact false if that is an estimate
     */
    public record Hot(Position position, long changes, boolean exact) {}

    private static final int BUCKET_BITS = 12;
    private static final int CELLS = 4;
    private static final int RBA_BITS = 33;
    private static final int TOP = 10;
    private static final int SAMPLING_BITS = 6;
    private static final int FEWEST_IN_SAMPLE = 10;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** For each bucket, its keys' hashes and then their weights, which fill one cache line. */
    private final long[] buckets = new long[(2 * CELLS) << BUCKET_BITS];

    /** At the same places: where each key came in, and the weight that it took over. */
    private final long[] arrivals = new long[buckets.length];

    /** One change in 2 to this power is looked at. */
    private final int samplingBits;

    HotKeys(boolean sampled) {
        this.samplingBits = sampled ? SAMPLING_BITS : 0;
    }

    /** Chosen by its place alone, so that every run gives one answer. */
    boolean wants(long place) {
        return (place * MIX) >>> 1 >>> (Long.SIZE - 1 - samplingBits) == 0;
    }

    static long place(long seqno, long rba) {
        return seqno << RBA_BITS | rba;
    }

    void add(long key, long place) {
        int bucket = (int) ((key * MIX) >>> (Long.SIZE - BUCKET_BITS)) * 2 * CELLS;
        long weakest = Long.MAX_VALUE;
        for (int cell = bucket; cell < bucket + CELLS; cell++) {
            if (buckets[cell] == key) {
                buckets[cell + CELLS]++;
                return;
            }
            // The weight above the cell's number, so that the least is found without a branch.
            weakest = Math.min(weakest, buckets[cell + CELLS] * CELLS + cell - bucket);
        }
        int cell = bucket + (int) (weakest & (CELLS - 1));
        buckets[cell] = key;
        arrivals[cell] = place;
        arrivals[cell + CELLS] = buckets[cell + CELLS]++;
    }

    /** Those with several changes, and with more than the count could be short by. */
    public List<Hot> hottest() {
        List<Hot> hot = new ArrayList<>();
        for (int bucket = 0; bucket < buckets.length; bucket += 2 * CELLS) {
            for (int cell = bucket; cell < bucket + CELLS; cell++) {
                long doubt = arrivals[cell + CELLS];
                long changes = buckets[cell + CELLS] - doubt;
                if (changes > doubt && changes >= (samplingBits == 0 ? 2 : FEWEST_IN_SAMPLE)) {
                    Position position =
                            new Position(arrivals[cell] >>> RBA_BITS, arrivals[cell] & ((1L << RBA_BITS) - 1));
                    hot.add(new Hot(position, changes << samplingBits, doubt == 0 && samplingBits == 0));
                }
            }
        }
        hot.sort((one, other) -> one.changes != other.changes
                ? Long.compare(other.changes, one.changes)
                : one.position.compareTo(other.position));
        return hot.subList(0, Math.min(TOP, hot.size()));
    }
}

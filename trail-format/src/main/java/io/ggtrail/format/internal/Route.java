package io.ggtrail.format.internal;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;

/** The ranges of one file that a reader must read. Each starts with a transaction, and the last has no end. Immutable. */
public final class Route {
    /** Starts and ends in turn, ascending. */
    private final long[] bounds;

    Route(long[] bounds) {
        this.bounds = bounds;
    }

    /** The index of the first bound beyond that RBA, which is odd inside a range. */
    private int boundBeyond(long rba) {
        int found = Arrays.binarySearch(bounds, rba);
        return found < 0 ? -found - 1 : found + 1;
    }

    /** The RBA itself if it is in a range; else the start of the next. */
    public long nextFrom(long rba) {
        int next = boundBeyond(rba);
        return next % 2 == 1 ? rba : bounds[next];
    }

    /** Where the range that holds that RBA ends; the RBA itself if none does. */
    public long endOfRange(long rba) {
        int next = boundBeyond(rba);
        return next % 2 == 1 ? bounds[next] : rba;
    }

    /** From there on, all of the file is read. */
    public long startOfLastRange() {
        return bounds[bounds.length - 2];
    }

    /** How many of a file's bytes it takes in. */
    public long bytes(long fileSize) {
        long bytes = 0;
        for (int at = 0; at < bounds.length; at += 2) {
            bytes += Math.max(0, Math.min(bounds[at + 1], fileSize) - bounds[at]);
        }
        return bytes;
    }

    /** These ranges and those blocks. */
    Route with(BitSet blocks, IndexBody body) throws IOException {
        long[] merged = new long[bounds.length + 2 * blocks.cardinality()];
        int size = 0;
        int own = 0;
        for (int block = blocks.nextSetBit(0); block >= 0 || own < bounds.length; ) {
            long from = block < 0 ? Long.MAX_VALUE : body.rbaOf(block);
            long to;
            if (own < bounds.length && bounds[own] <= from) {
                from = bounds[own++];
                to = bounds[own++];
            } else {
                int end = blocks.nextClearBit(block);
                to = body.rbaOf(end);
                block = blocks.nextSetBit(end);
            }
            if (size > 0 && from <= merged[size - 1]) {
                merged[size - 1] = Math.max(merged[size - 1], to);
            } else {
                merged[size++] = from;
                merged[size++] = to;
            }
        }
        return new Route(Arrays.copyOf(merged, size));
    }
}

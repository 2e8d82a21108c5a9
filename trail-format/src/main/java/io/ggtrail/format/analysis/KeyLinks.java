package io.ggtrail.format.analysis;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.LongMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Which keys were changed into which, as pairs of fingerprints: sixteen bytes a key change. A collision only makes
 * the next pass look at a row that it need not.
 */
final class KeyLinks {
    private static final int MAX_KEY_CHANGES = 20_000_000;

    private long[] ends = new long[16];
    private int size;

    void add(long from, long to) {
        if (size == 2 * MAX_KEY_CHANGES) {
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    null,
                    "the tables concerned have more than " + MAX_KEY_CHANGES
                            + " key changes, which is the limit for a history; name fewer files");
        }
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, 2 * size);
        }
        ends[size++] = from;
        ends[size++] = to;
    }

    /** Adds to {@code keys} every key that a chain joins to one of them, and returns whether there was any. */
    boolean extend(LongMap keys) {
        long[] nodes = Arrays.copyOf(ends, size);
        Arrays.sort(nodes);
        int[] parents = IntStream.range(0, size).toArray();
        for (int at = 0; at < size; at += 2) {
            parents[root(parents, Arrays.binarySearch(nodes, ends[at]))] =
                    root(parents, Arrays.binarySearch(nodes, ends[at + 1]));
        }
        BitSet reached = new BitSet();
        for (int node = 0; node < size; node++) {
            if (keys.contains(nodes[node])) {
                reached.set(root(parents, node));
            }
        }
        int known = keys.size();
        for (int node = 0; node < size; node++) {
            if (reached.get(root(parents, node))) {
                keys.put(nodes[node], 0);
            }
        }
        return keys.size() > known;
    }

    private static int root(int[] parents, int start) {
        int node = start;
        while (parents[node] != node) {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        return node;
    }
}

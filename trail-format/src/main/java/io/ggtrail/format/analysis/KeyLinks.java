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
        Chains chains = chains();
        BitSet reached = new BitSet();
        for (int node = 0; node < size; node++) {
            if (keys.contains(chains.nodes[node])) {
                reached.set(root(chains.parents, node));
            }
        }
        int known = keys.size();
        for (int node = 0; node < size; node++) {
            if (reached.get(root(chains.parents, node))) {
                keys.put(chains.nodes[node], 0);
            }
        }
        return keys.size() > known;
    }

    boolean isEmpty() {
        return size == 0;
    }

    Chains chains() {
        return new Chains(Arrays.copyOf(ends, size));
    }

    /** The keys, in sets that key changes join. */
    static final class Chains {
        private final long[] nodes;
        private final int[] parents;

        private Chains(long[] pairs) {
            nodes = pairs.clone();
            Arrays.sort(nodes);
            parents = IntStream.range(0, nodes.length).toArray();
            for (int at = 0; at < pairs.length; at += 2) {
                parents[of(pairs[at])] = of(pairs[at + 1]);
            }
        }

        /** The number of the key's set; -1 if no key change has it. */
        int of(long key) {
            int node = Arrays.binarySearch(nodes, key);
            return node < 0 ? -1 : root(parents, node);
        }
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

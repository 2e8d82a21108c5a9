package io.ggtrail.cli.history;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.table.Fingerprint;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which keys were changed into which, as pairs of hashes: sixteen bytes a key change. A collision only makes the next
 * pass look at a row that it need not.
 */
final class KeyLinks {
    private final int limit;
    private long[] ends = new long[16];
    private int size;

    KeyLinks(int limit) {
        this.limit = limit;
    }

    /** The hash of a change's old or new key, from its bytes in place. */
    static long hash(ChangeCursor change, RowKeys keys, boolean old) {
        long seed = change.definition().name().hashCode();
        return change.aimAtImages() ? change.keyFingerprint(seed, keys.columns(change.definition()), old) : seed;
    }

    private static long hash(RowKey key) {
        long hash = key.table().hashCode();
        for (String value : key.values()) {
            hash = Fingerprint.combine(hash, Fingerprint.of(value));
        }
        return hash;
    }

    void add(long from, long to) {
        if (size == 2 * limit) {
            throw new TrailException("the tables concerned have more than " + limit
                    + " key changes, which is the limit for a history; name fewer files");
        }
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, 2 * size);
        }
        ends[size++] = from;
        ends[size++] = to;
    }

    /** A test for the hashes of every key that a chain joins to one of these; null if no chain leads to any other. */
    @Nullable
    LongPredicate reachableFrom(Set<RowKey> keys) {
        if (size == 0) {
            return null;
        }
        long[] nodes = Arrays.copyOf(ends, size);
        Arrays.sort(nodes);
        int[] parents = IntStream.range(0, size).toArray();
        for (int at = 0; at < size; at += 2) {
            parents[root(parents, Arrays.binarySearch(nodes, ends[at]))] =
                    root(parents, Arrays.binarySearch(nodes, ends[at + 1]));
        }
        BitSet own = new BitSet();
        BitSet roots = new BitSet();
        keys.stream()
                .mapToInt(key -> Arrays.binarySearch(nodes, hash(key)))
                .filter(node -> node >= 0)
                .forEach(node -> {
                    own.set(node);
                    roots.set(root(parents, node));
                });
        long[] others = IntStream.range(0, size)
                .filter(node -> !own.get(node) && roots.get(root(parents, node)))
                .mapToLong(node -> nodes[node])
                .toArray();
        return others.length == 0 ? null : hash -> Arrays.binarySearch(others, hash) >= 0;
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

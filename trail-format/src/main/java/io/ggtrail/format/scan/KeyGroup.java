package io.ggtrail.format.scan;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Keys that name the same columns, in a hash table of their fingerprints. Filled first, then shared by threads. */
final class KeyGroup {
    final List<String> columnNames;
    final @Nullable String table;
    final List<Key> keys = new ArrayList<>();

    /** The columns that these keys were tried on, to explain a key that could not be a value of any. */
    final Map<List<Column.Kind>, List<Column>> triedOn = new ConcurrentHashMap<>();

    private long[] fingerprints = new long[0];
    private int[] firstInBucket = new int[0];
    private int[] nextInBucket = new int[0];
    private boolean[] matched = new boolean[0];

    /** One bit for each of many more buckets: small enough for the cache, and nearly every row stops at it. */
    private long[] filter = new long[0];

    private int bucketShift;

    KeyGroup(List<String> columnNames, @Nullable String table) {
        this.columnNames = columnNames;
        this.table = table;
    }

    void index() {
        int bucketBits = Math.max(8, 32 - Integer.numberOfLeadingZeros(keys.size()));
        bucketShift = Long.SIZE - bucketBits;
        filter = new long[1 << bucketBits];
        firstInBucket = new int[1 << bucketBits];
        Arrays.fill(firstInBucket, -1);
        fingerprints = new long[keys.size()];
        nextInBucket = new int[keys.size()];
        matched = new boolean[keys.size()];
        for (int key = 0; key < keys.size(); key++) {
            long fingerprint = 0;
            for (String value : keys.get(key).values()) {
                fingerprint = Fingerprint.combine(fingerprint, Fingerprint.of(value));
            }
            int bucket = (int) (fingerprint >>> bucketShift);
            filter[bucket] |= filterBit(fingerprint);
            fingerprints[key] = fingerprint;
            nextInBucket[key] = firstInBucket[bucket];
            firstInBucket[bucket] = key;
        }
    }

    private long filterBit(long fingerprint) {
        return 1L << (fingerprint >>> (bucketShift - 6));
    }

    boolean mayHold(long fingerprint) {
        return (filter[(int) (fingerprint >>> bucketShift)] & filterBit(fingerprint)) != 0;
    }

    /** Whether a key has these values, which have that fingerprint. Marks every such key as matched. */
    boolean match(long fingerprint, Column[] columns, IntFunction<Value> values) {
        boolean found = false;
        for (int key = firstInBucket[(int) (fingerprint >>> bucketShift)]; key >= 0; key = nextInBucket[key]) {
            if (fingerprints[key] == fingerprint && equal(keys.get(key), columns, values)) {
                matched[key] = true;
                found = true;
            }
        }
        return found;
    }

    private static boolean equal(Key key, Column[] columns, IntFunction<Value> values) {
        for (int index = 0; index < columns.length; index++) {
            Value value = values.apply(index);
            if (!value.isKnown() || !columns[index].isEqual(key.values().get(index), value.text())) {
                return false;
            }
        }
        return true;
    }

    boolean wasMatched(int key) {
        return matched[key];
    }
}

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

    final ZonesSeen zones = new ZonesSeen();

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
        fingerprints = new long[2 * keys.size()];
        nextInBucket = new int[2 * keys.size()];
        matched = new boolean[keys.size()];
        for (int key = 0; key < keys.size(); key++) {
            add(key);
        }
    }

    /** A key has two entries, of which the second is used only if it would hash otherwise as a date. */
    private void add(int key) {
        long asTyped = 0;
        long asDate = 0;
        for (String value : keys.get(key).values()) {
            long own = Fingerprint.of(value);
            asTyped = Fingerprint.combine(asTyped, own);
            asDate = Fingerprint.combine(asDate, Fingerprint.ofTypedDate(value, own));
        }
        addEntry(2 * key, asTyped);
        if (asDate != asTyped) {
            addEntry(2 * key + 1, asDate);
        }
    }

    private void addEntry(int entry, long fingerprint) {
        int bucket = (int) (fingerprint >>> bucketShift);
        filter[bucket] |= filterBit(fingerprint);
        fingerprints[entry] = fingerprint;
        nextInBucket[entry] = firstInBucket[bucket];
        firstInBucket[bucket] = entry;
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
        for (int entry = firstInBucket[(int) (fingerprint >>> bucketShift)]; entry >= 0; entry = nextInBucket[entry]) {
            if (fingerprints[entry] == fingerprint && equal(keys.get(entry / 2), columns, values)) {
                matched[entry / 2] = true;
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

package io.ggtrail.format.scan;

import io.ggtrail.format.internal.BitFilter;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keys that name the same columns, in a hash table of their fingerprints. Immutable. */
final class KeyGroup {
    final List<String> columnNames;
    final @Nullable String table;
    final List<Key> keys;

    private final long[] fingerprints;
    private final int[] firstInBucket;
    private final int[] nextInBucket;

    private final BitFilter filter;

    private final int bucketShift;

    KeyGroup(List<Key> keys) {
        this.columnNames = List.copyOf(keys.get(0).columns());
        this.table = keys.get(0).table();
        this.keys = keys;
        int bucketBits = Math.max(8, Integer.SIZE - Integer.numberOfLeadingZeros(keys.size()));
        bucketShift = Long.SIZE - bucketBits;
        filter = new BitFilter(keys.size());
        firstInBucket = new int[1 << bucketBits];
        Arrays.fill(firstInBucket, -1);
        fingerprints = new long[2 * keys.size()];
        nextInBucket = new int[2 * keys.size()];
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
        filter.add(fingerprint);
        fingerprints[entry] = fingerprint;
        nextInBucket[entry] = firstInBucket[bucket];
        firstInBucket[bucket] = entry;
    }

    /** Those of all its entries, in an array of their own. */
    long[] fingerprints() {
        long[] all = new long[fingerprints.length];
        int count = 0;
        for (int first : firstInBucket) {
            for (int entry = first; entry >= 0; entry = nextInBucket[entry]) {
                all[count++] = fingerprints[entry];
            }
        }
        return Arrays.copyOf(all, count);
    }

    /** The same keys with their columns in another order, given by their places in this one. */
    KeyGroup inOrder(List<Integer> places) {
        List<String> names = places.stream().map(columnNames::get).toList();
        return new KeyGroup(keys.stream()
                .map(key -> new Key(
                        names,
                        places.stream().<@Nullable String>map(key.values()::get).toList(),
                        table))
                .toList());
    }

    /** Whether some key has this fingerprint. */
    boolean mayHold(long fingerprint) {
        return filter.mayHold(fingerprint)
                && withFingerprint(firstInBucket[(int) (fingerprint >>> bucketShift)], fingerprint) >= 0;
    }

    private int withFingerprint(int from, long fingerprint) {
        int entry = from;
        while (entry >= 0 && fingerprints[entry] != fingerprint) {
            entry = nextInBucket[entry];
        }
        return entry;
    }

    /** Whether a key has these values, which have that fingerprint. Sets {@code matched} for every such key. */
    boolean match(long fingerprint, List<Column> columns, Function<Column, Value> values, boolean[] matched) {
        boolean found = false;
        for (int entry = withFingerprint(firstInBucket[(int) (fingerprint >>> bucketShift)], fingerprint);
                entry >= 0;
                entry = withFingerprint(nextInBucket[entry], fingerprint)) {
            if (equal(keys.get(entry / 2), columns, values)) {
                matched[entry / 2] = true;
                found = true;
            }
        }
        return found;
    }

    private static boolean equal(Key key, List<Column> columns, Function<Column, Value> values) {
        for (int index = 0; index < columns.size(); index++) {
            Value value = values.apply(columns.get(index));
            if (!value.isKnown() || !columns.get(index).isEqual(key.values().get(index), value.text())) {
                return false;
            }
        }
        return true;
    }
}

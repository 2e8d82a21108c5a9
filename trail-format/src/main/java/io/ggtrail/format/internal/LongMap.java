package io.ggtrail.format.internal;

import java.util.function.LongConsumer;

/** A hash table from longs to longs, for millions of entries that boxing would make five times as large. */
public final class LongMap {
    public static final long ABSENT = -1;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** A key, then its value plus one, so that zero marks a free slot. */
    private long[] slots = new long[32];

    private int size;

    /** Starts empty. */
    public LongMap() {}

    public boolean contains(long key) {
        return get(key) != ABSENT;
    }

    /** The value, or {@link #ABSENT}. */
    public long get(long key) {
        return slots[slotOf(key) + 1] - 1;
    }

    /** The value must not be {@link #ABSENT}. */
    public void put(long key, long value) {
        int slot = slotOf(key);
        size += slots[slot + 1] == 0 ? 1 : 0;
        slots[slot] = key;
        slots[slot + 1] = value + 1;
        if (size > slots.length / 8 * 3) {
            grow();
        }
    }

    public void forEachKey(LongConsumer action) {
        for (int at = 0; at < slots.length; at += 2) {
            if (slots[at + 1] != 0) {
                action.accept(slots[at]);
            }
        }
    }

    public long[] keys() {
        long[] keys = new long[size];
        for (int at = 0, count = 0; at < slots.length; at += 2) {
            if (slots[at + 1] != 0) {
                keys[count++] = slots[at];
            }
        }
        return keys;
    }

    public int size() {
        return size;
    }

    private int slotOf(long key) {
        int mask = slots.length - 2;
        int slot = (int) ((key * MIX) >>> Integer.SIZE) & mask;
        while (slots[slot + 1] != 0 && slots[slot] != key) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (int at = 0; at < old.length; at += 2) {
            if (old[at + 1] != 0) {
                System.arraycopy(old, at, slots, slotOf(old[at]), 2);
            }
        }
    }
}

package io.ggtrail.format.internal;

/** Rules nearly every other fingerprint out by one bit, in little enough memory to stay in the core's cache. */
public final class BitFilter {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final long[] words;
    private final int shift;

    /** For about that many fingerprints. */
    public BitFilter(int count) {
        int bits = Math.max(8, Integer.SIZE - Integer.numberOfLeadingZeros(count));
        words = new long[1 << bits];
        shift = Long.SIZE - bits - 6;
    }

    public void add(long fingerprint) {
        long bit = (fingerprint * MIX) >>> shift;
        words[(int) (bit >>> 6)] |= 1L << bit;
    }

    public boolean mayHold(long fingerprint) {
        long bit = (fingerprint * MIX) >>> shift;
        return ((words[(int) (bit >>> 6)] >>> bit) & 1) != 0;
    }
}

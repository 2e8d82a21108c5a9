package io.ggtrail.format.internal;

import org.jspecify.annotations.Nullable;

/** Hashes of 64 bits that stand for exact text, unlike a fingerprint, which different values may share. */
public final class Hashes {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private Hashes() {}

    /** {@code hash} with one more text folded in. */
    public static long add(long hash, @Nullable String text) {
        long sum = add(hash, text == null ? -1 : text.length());
        for (int at = 0; text != null && at < text.length(); at++) {
            sum = add(sum, text.charAt(at));
        }
        return sum;
    }

    public static long add(long hash, long number) {
        long product = (hash + number + 1) * MIX;
        return product ^ (product >>> Integer.SIZE);
    }
}

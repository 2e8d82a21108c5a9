package io.ggtrail.format.change;

import java.nio.ByteBuffer;

/** Decimal digits, eight at a time. */
final class Digits {
    private static final int MOST = 2 * Long.BYTES;
    private static final long ZEROS = 0x3030_3030_3030_3030L;

    private Digits() {}

    /** The number that those bytes spell, if they are from one to sixteen digits; else -1. The buffer has bytes before them. */
    static long value(ByteBuffer bytes, int from, int length) {
        if (length < 1 || length > MOST) {
            return -1;
        }
        // Both words end with the last digit, and what they hold before the first is taken for zeros.
        long low = (bytes.getLong(from + length - Long.BYTES) ^ ZEROS) & lowBytes(length);
        long high = (bytes.getLong(from + length - MOST) ^ ZEROS) & lowBytes(length - Long.BYTES);
        long beyondNine = (low | high | (low + 0x0606_0606_0606_0606L) | (high + 0x0606_0606_0606_0606L))
                & 0xf0f0_f0f0_f0f0_f0f0L;
        return beyondNine != 0 ? -1 : eight(high) * 100_000_000 + eight(low);
    }

    private static long lowBytes(int count) {
        return count >= Long.BYTES ? -1 : count <= 0 ? 0 : (1L << (Byte.SIZE * count)) - 1;
    }

    private static long eight(long digits) {
        long pairs = (digits >> 8 & 0x00ff_00ff_00ff_00ffL) * 10 + (digits & 0x00ff_00ff_00ff_00ffL);
        long fours = (pairs >> 16 & 0x0000_ffff_0000_ffffL) * 100 + (pairs & 0x0000_ffff_0000_ffffL);
        return (fours >> 32) * 10_000 + (int) fours;
    }
}

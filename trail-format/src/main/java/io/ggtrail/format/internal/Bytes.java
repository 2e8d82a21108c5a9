package io.ggtrail.format.internal;

import java.util.Arrays;
import java.util.HexFormat;

/** Integers at plain offsets. Callers have checked the bounds against the structure they are in. */
public final class Bytes {
    private Bytes() {}

    public static int u16(byte[] bytes, int at, boolean little) {
        int first = bytes[at] & 0xff;
        int second = bytes[at + 1] & 0xff;
        return little ? second << 8 | first : first << 8 | second;
    }

    public static int i32(byte[] bytes, int at, boolean little) {
        int big = bytes[at] << 24 | (bytes[at + 1] & 0xff) << 16 | (bytes[at + 2] & 0xff) << 8 | (bytes[at + 3] & 0xff);
        return little ? Integer.reverseBytes(big) : big;
    }

    public static long i64(byte[] bytes, int at, boolean little) {
        long big = (long) i32(bytes, at, false) << 32 | Integer.toUnsignedLong(i32(bytes, at + 4, false));
        return little ? Long.reverseBytes(big) : big;
    }

    /** The constructor that takes a charset costs twice as much, which shows in an export. */
    @SuppressWarnings("deprecation")
    public static String ascii(byte[] bytes, int offset, int length) {
        return new String(bytes, 0, offset, length);
    }

    public static String hex(byte[] bytes, int from, int to) {
        return HexFormat.of().withUpperCase().formatHex(bytes, from, to);
    }

    public static int indexOf(byte[] bytes, int from, int to, byte[] wanted) {
        if (wanted.length == 0) {
            return from;
        }
        int last = wanted.length - 1;
        for (int at = from; at + last < to; at++) {
            // Two bytes in one test, since a single letter matches too often to predict.
            if (((bytes[at] ^ wanted[0]) | (bytes[at + last] ^ wanted[last])) == 0
                    && Arrays.equals(bytes, at, at + wanted.length, wanted, 0, wanted.length)) {
                return at;
            }
        }
        return -1;
    }
}

package io.ggtrail.format.table;

/** Checks text in place, which the JDK's decoders do only while copying it. */
final class Utf8 {
    private Utf8() {}

    static boolean isPrintableAscii(byte[] bytes, int from, int to) {
        int outside = 0;
        for (int at = from; at < to; at++) {
            outside |= (bytes[at] - ' ') | ('~' - bytes[at]);
        }
        return outside >= 0;
    }

    static boolean isValid(byte[] bytes, int from, int to) {
        for (int at = from; at < to; ) {
            int lead = bytes[at++] & 0xff;
            if (lead < 0x80) {
                continue;
            }
            int end = at + (lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3);
            if (lead < 0xc2 || lead > 0xf4 || end > to) {
                return false;
            }
            // The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF.
            int second = bytes[at] & 0xff;
            if (second < (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)
                    || second > (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf)) {
                return false;
            }
            while (++at < end) {
                if ((bytes[at] & 0xc0) != 0x80) {
                    return false;
                }
            }
        }
        return true;
    }
}

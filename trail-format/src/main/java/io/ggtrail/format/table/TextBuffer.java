package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;

/** A reusable run of UTF-8, so that values reach their output without becoming strings. For one thread. */
public final class TextBuffer {
    private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(US_ASCII);

    private byte[] bytes = new byte[64];
    private int length;
    private boolean printableAscii = true;

    /** Starts empty. */
    public TextBuffer() {}

    public TextBuffer clear() {
        length = 0;
        printableAscii = true;
        return this;
    }

    /** The backing array, valid up to {@link #length} until the next append. */
    public byte[] array() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Whether everything since {@link #clear} is ASCII with no control character. */
    public boolean isPrintableAscii() {
        return printableAscii;
    }

    /** Appends a printable ASCII character. */
    public TextBuffer append(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
        return this;
    }

    public TextBuffer append(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        if (!appendIfPrintable(utf8, 0, utf8.length)) {
            printableAscii = false;
            copy(utf8, 0, utf8.length);
        }
        return this;
    }

    public TextBuffer append(TextBuffer other) {
        return append(other, 0, other.length);
    }

    public TextBuffer append(TextBuffer other, int from, int to) {
        printableAscii &= other.printableAscii;
        copy(other.bytes, from, to);
        return this;
    }

    /** Whether it holds either of two ASCII characters. */
    public boolean containsEither(char first, char second) {
        for (int at = 0; at < length; at++) {
            if (bytes[at] == first || bytes[at] == second) {
                return true;
            }
        }
        return false;
    }

    public TextBuffer append(long number) {
        return appendDecimal(number, 0);
    }

    /** Appends {@code unscaled} divided by ten to the power of {@code scale}, with that many decimals. */
    TextBuffer appendDecimal(long unscaled, int scale) {
        if (scale < 0 || unscaled == Long.MIN_VALUE) {
            return append(BigDecimal.valueOf(unscaled, scale).toPlainString());
        }
        long rest = Math.abs(unscaled);
        int digits = 1;
        for (long bound = 10; digits < 19 && rest >= bound; bound *= 10) {
            digits++;
        }
        digits = Math.max(digits, scale + 1);
        if (unscaled < 0) {
            append('-');
        }
        reserve(digits + 1);
        length += scale > 0 ? digits + 1 : digits;
        for (int at = length, written = 0; written < digits; written++) {
            if (written == scale && scale > 0) {
                bytes[--at] = '.';
            }
            bytes[--at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return this;
    }

    boolean appendIfPrintable(byte[] source, int from, int to) {
        int outside = 0;
        for (int at = from; at < to; at++) {
            // The sign bit is set below a space, and above a tilde.
            outside |= (source[at] - ' ') | ('~' - source[at]);
        }
        if (outside >= 0) {
            copy(source, from, to);
        }
        return outside >= 0;
    }

    void appendHex(byte[] source, int from, int to) {
        reserve(2 * (to - from));
        for (int at = from; at < to; at++) {
            bytes[length++] = HEX_DIGITS[(source[at] >> 4) & 0xf];
            bytes[length++] = HEX_DIGITS[source[at] & 0xf];
        }
    }

    private void copy(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, length, to - from);
        length += to - from;
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
        }
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }
}

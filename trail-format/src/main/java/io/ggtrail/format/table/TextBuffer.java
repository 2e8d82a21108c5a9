package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;

/** A reusable run of UTF-8, so that values reach their output without becoming strings. For one thread. */
public final class TextBuffer {
    private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(US_ASCII);

    private static final int UNPRINTABLE = 1;
    private static final int QUOTE_OR_BACKSLASH = 2;
    private static final int COMMA = 4;

    /** What each byte means for whoever must quote or escape the text. It is noted while the byte is copied. */
    private static final byte[] MARKS = new byte[256];

    static {
        Arrays.fill(MARKS, (byte) UNPRINTABLE);
        Arrays.fill(MARKS, ' ', '~' + 1, (byte) 0);
        MARKS['"'] = QUOTE_OR_BACKSLASH;
        MARKS['\\'] = QUOTE_OR_BACKSLASH;
        MARKS[','] = COMMA;
    }

    private byte[] bytes = new byte[64];
    private int length;
    private int marks;

    /** Starts empty. */
    public TextBuffer() {}

    public TextBuffer clear() {
        length = 0;
        marks = 0;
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
        return (marks & UNPRINTABLE) == 0;
    }

    /** False only if it holds neither a double quote nor a backslash. */
    public boolean mayHoldQuoteOrBackslash() {
        return (marks & (QUOTE_OR_BACKSLASH | UNPRINTABLE)) != 0;
    }

    /** False only if it holds no comma. */
    public boolean mayHoldComma() {
        return (marks & (COMMA | UNPRINTABLE)) != 0;
    }

    /** Appends a printable ASCII character. */
    public TextBuffer append(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
        marks |= MARKS[ascii];
        return this;
    }

    public TextBuffer append(String text) {
        int count = text.length();
        reserve(count);
        int seen = 0;
        for (int at = 0; at < count; at++) {
            char next = text.charAt(at);
            if (next < ' ' || next > '~') {
                byte[] utf8 = text.getBytes(UTF_8);
                return appendUnprintable(utf8, 0, utf8.length);
            }
            bytes[length + at] = (byte) next;
            seen |= MARKS[next];
        }
        marks |= seen;
        length += count;
        return this;
    }

    /** Appends valid UTF-8 that is not all printable ASCII. */
    TextBuffer appendUnprintable(byte[] utf8, int from, int to) {
        marks |= UNPRINTABLE;
        copy(utf8, from, to);
        return this;
    }

    public TextBuffer append(TextBuffer other) {
        return append(other, 0, other.length);
    }

    public TextBuffer append(TextBuffer other, int from, int to) {
        marks |= other.marks;
        copy(other.bytes, from, to);
        return this;
    }

    public TextBuffer append(long number) {
        return appendDecimal(number, 0);
    }

    /** Appends a number with leading zeros up to {@code width} digits. */
    public TextBuffer appendPadded(long number, int width) {
        return appendDigits(number, 0, width);
    }

    /** Appends {@code unscaled} divided by ten to the power of {@code scale}, with that many decimals. */
    TextBuffer appendDecimal(long unscaled, int scale) {
        return appendDigits(unscaled, scale, scale + 1);
    }

    private TextBuffer appendDigits(long unscaled, int scale, int leastDigits) {
        if (scale < 0 || unscaled == Long.MIN_VALUE) {
            return append(BigDecimal.valueOf(unscaled, scale).toPlainString());
        }
        long rest = Math.abs(unscaled);
        int digits = 1;
        for (long bound = 10; digits < 19 && rest >= bound; bound *= 10) {
            digits++;
        }
        digits = Math.max(digits, leastDigits);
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
        reserve(to - from);
        int seen = 0;
        for (int at = from, end = length; at < to; at++, end++) {
            bytes[end] = source[at];
            seen |= MARKS[source[at] & 0xff];
        }
        if ((seen & UNPRINTABLE) != 0) {
            return false;
        }
        marks |= seen;
        length += to - from;
        return true;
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

package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.internal.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Turns one column's bytes into text. Allocates nothing for ASCII text, dates and integers. */
final class ValueDecoder {
    // In these shapes, a zero stands for any digit.
    private static final byte[] DATE = "0000-00-00".getBytes(US_ASCII);
    private static final byte[] TIME = "00:00:00".getBytes(US_ASCII);
    private static final byte[] TIME_TO_MINUTES = "00:00".getBytes(US_ASCII);

    /** Past any database's precision; a larger scale would only spell out zeros. */
    private static final int LARGEST_SCALE = 127;

    private ValueDecoder() {}

    /** Appends the value and returns null; or, if it doesn't decode, appends its bytes in hex and returns why. */
    static @Nullable String append(Column column, byte[] bytes, int from, int to, boolean little, TextBuffer out) {
        int start = contentStart(column, bytes, from, to, little);
        String failure = start < 0
                ? "its length prefix disagrees with the column's length"
                : decode(column, bytes, start, to, little, out);
        if (failure != null) {
            out.appendHex(bytes, start < 0 ? from : start, to);
        }
        return failure;
    }

    static boolean hasSoundLength(Column column, byte[] bytes, int from, int to, boolean little) {
        return column.width() > 0 ? to - from == column.width() : contentStart(column, bytes, from, to, little) >= 0;
    }

    /** Where the value starts behind its length prefix, or -1 if that prefix is wrong. */
    static int contentStart(Column column, byte[] bytes, int from, int to, boolean little) {
        if (!column.isLengthPrefixed()) {
            return from;
        }
        if (to - from < 2) {
            return -1;
        }
        int end = from + 2 + Bytes.u16(bytes, from, little);
        while (end < to && column.kind() == Column.Kind.PADDED_TEXT && bytes[end] == ' ') {
            end++;
        }
        return end == to ? from + 2 : -1;
    }

    private static @Nullable String decode(
            Column column, byte[] bytes, int from, int to, boolean little, TextBuffer out) {
        return switch (column.kind()) {
            case TEXT, PADDED_TEXT -> text(column.encoding(), bytes, from, to, out);
            case NUMBER_AS_TEXT -> number(bytes, from, to, out);
            case SIGNED_INTEGER, UNSIGNED_INTEGER -> integer(column, bytes, from, to, out);
            case FLOAT -> floatingPoint(column, bytes, from, to, little, out);
            case DATE_TIME -> dateTime(bytes, from, to, out);
            case GUID -> to - from == 16 ? binary(bytes, from, to, out) : text(column.encoding(), bytes, from, to, out);
            case BINARY -> binary(bytes, from, to, out);
            case UNKNOWN ->
                column.definition().dataType() == Column.NO_DATA_TYPE
                        ? "no definition"
                        : "the layout of data type " + column.definition().dataType() + " is not published";
        };
    }

    private static @Nullable String text(Encoding encoding, byte[] bytes, int from, int to, TextBuffer out) {
        if (encoding.extendsAscii() && out.appendIfPrintable(bytes, from, to)) {
            return null;
        }
        String text = encoding.decode(bytes, from, to);
        if (text != null && UTF_8.equals(encoding.charset())) {
            out.appendUnprintable(bytes, from, to);
        } else if (text != null && !hasLoneSurrogate(text)) {
            out.append(text);
        } else {
            return encoding.whyUndecodable();
        }
        return null;
    }

    /** The JDK's CESU-8 decoder lets half a pair through, and UTF-8 would spell it as a question mark. */
    private static boolean hasLoneSurrogate(String text) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (Character.getType(text.codePointAt(at)) == Character.SURROGATE) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable String number(byte[] bytes, int from, int to, TextBuffer out) {
        int digits = 0;
        int points = 0;
        for (int at = from; at < to; at++) {
            digits += bytes[at] >= '0' && bytes[at] <= '9' ? 1 : 0;
            points += bytes[at] == '.' ? 1 : 0;
        }
        if (digits == 0 || points > 1 || digits + points + (bytes[from] == '-' ? 1 : 0) < to - from) {
            String text = new String(bytes, from, to - from, ISO_8859_1).strip();
            if (Canonical.number(text) == null && !text.matches("(?i)[-+]?(nan|inf|infinity|~)")) {
                return "not a number";
            }
        }
        return out.appendIfPrintable(bytes, from, to) ? null : "not a number";
    }

    private static @Nullable String integer(Column column, byte[] bytes, int from, int to, TextBuffer out) {
        int scale = column.definition().scale();
        if (to - from != column.width() || Math.abs(scale) > LARGEST_SCALE) {
            return "expected an integer of " + column.width() + " bytes, found " + (to - from) + " bytes at scale "
                    + scale;
        }
        long value = unscaled(column, bytes, from, to);
        if (value < 0 && column.kind() == Column.Kind.UNSIGNED_INTEGER) {
            out.append(new BigDecimal(new BigInteger(1, bytes, from, to - from), scale).toPlainString());
        } else {
            out.appendDecimal(value, scale);
        }
        return null;
    }

    /** Binary integers are big-endian in every trail. */
    static long unscaled(Column column, byte[] bytes, int from, int to) {
        if (to - from == Long.BYTES) {
            return Bytes.i64(bytes, from, false);
        }
        long value = column.kind() == Column.Kind.SIGNED_INTEGER ? bytes[from] : bytes[from] & 0xff;
        for (int at = from + 1; at < to; at++) {
            value = value << 8 | (bytes[at] & 0xff);
        }
        return value;
    }

    private static @Nullable String floatingPoint(
            Column column, byte[] bytes, int from, int to, boolean little, TextBuffer out) {
        if (to - from != column.width()) {
            return "expected a float of " + column.width() + " bytes, found " + (to - from);
        }
        String big = floatText(column, bytes, from, false);
        String reversed = little ? floatText(column, bytes, from, true) : big;
        if (!big.equals(reversed)) {
            // Any bytes are a float in both orders, so no structure can settle this one.
            return "the byte order of floats in a little-endian trail is unconfirmed: " + big + " if big, " + reversed
                    + " if little";
        }
        out.append(big);
        return null;
    }

    private static String floatText(Column column, byte[] bytes, int at, boolean little) {
        return column.width() == Float.BYTES
                ? Float.toString(Float.intBitsToFloat(Bytes.i32(bytes, at, little)))
                : Double.toString(Double.longBitsToDouble(Bytes.i64(bytes, at, little)));
    }

    private static @Nullable String dateTime(byte[] bytes, int from, int to, TextBuffer out) {
        boolean date = startsLike(DATE, bytes, from, to);
        boolean timed = date && to - from > DATE.length;
        boolean sound = timed
                ? startsLike(TIME_TO_MINUTES, bytes, from + DATE.length + 1, to)
                : date || startsLike(TIME, bytes, from, to);
        int start = out.length();
        if (!sound || !out.appendIfPrintable(bytes, from, to)) {
            return "not a date or time";
        }
        if (timed) {
            out.array()[start + DATE.length] = ' ';
        }
        return null;
    }

    private static boolean startsLike(byte[] shape, byte[] bytes, int from, int to) {
        if (to - from < shape.length) {
            return false;
        }
        int outside = 0;
        for (int at = 0; at < shape.length; at++) {
            int above = bytes[from + at] - shape[at];
            outside |= above | ((shape[at] == '0' ? 9 : 0) - above);
        }
        return outside >= 0;
    }

    private static @Nullable String binary(byte[] bytes, int from, int to, TextBuffer out) {
        out.appendHex(bytes, from, to);
        return null;
    }
}

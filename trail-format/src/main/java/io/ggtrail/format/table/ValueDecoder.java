package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.internal.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Shows one column's bytes to a visitor. Allocates nothing for UTF-8 and ASCII text, dates, integers and binary. */
final class ValueDecoder {
    // In these shapes, a zero stands for any digit.
    private static final byte[] DATE = "0000-00-00".getBytes(US_ASCII);
    private static final byte[] TIME = "00:00:00".getBytes(US_ASCII);
    private static final byte[] TIME_TO_MINUTES = "00:00".getBytes(US_ASCII);

    /** Past any database's precision; a larger scale would only spell out zeros. */
    private static final int LARGEST_SCALE = 127;

    /** A long has 19 digits, and a sign and a point go with them. */
    private static final int LONGEST_DECIMAL = 21;

    private ValueDecoder() {}

    /** A value that must be respelled goes through {@code scratch}, if it fits. */
    static <X extends Exception> void visit(
            Column column, byte[] bytes, int from, int to, boolean little, byte[] scratch, ValueVisitor<X> visitor)
            throws X {
        int start = contentStart(column, bytes, from, to, little);
        String failure = start < 0
                ? "its length prefix disagrees with the column's length"
                : switch (column.kind()) {
                    case TEXT, PADDED_TEXT -> text(column, bytes, start, to, visitor);
                    case NUMBER_AS_TEXT -> number(column, bytes, start, to, visitor);
                    case SIGNED_INTEGER, UNSIGNED_INTEGER -> integer(column, bytes, start, to, scratch, visitor);
                    case FLOAT -> floatingPoint(column, bytes, start, to, little, visitor);
                    case DATE_TIME -> dateTime(column, bytes, start, to, scratch, visitor);
                    case GUID ->
                        to - start == 16
                                ? binary(column, bytes, start, to, visitor)
                                : text(column, bytes, start, to, visitor);
                    case BINARY -> binary(column, bytes, start, to, visitor);
                    case UNKNOWN -> whyUnknown(column.definition().dataType());
                };
        if (failure != null) {
            int shown = start < 0 ? from : start;
            visitor.undecoded(column, bytes, shown, to - shown, failure);
        }
    }

    private static String whyUnknown(int dataType) {
        return dataType == Column.NO_DATA_TYPE
                ? "no definition"
                : "the layout of data type " + dataType + " is not published";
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

    /** This and the other types' methods return null once they have called the visitor, or else why they could not. */
    private static <X extends Exception> @Nullable String text(
            Column column, byte[] bytes, int from, int to, ValueVisitor<X> visitor) throws X {
        Encoding encoding = column.encoding();
        if (encoding.extendsAscii() && Utf8.isPrintableAscii(bytes, from, to)) {
            visitor.printableAscii(column, bytes, from, to - from);
        } else if (UTF_8.equals(encoding.charset()) && Utf8.isValid(bytes, from, to)) {
            visitor.text(column, bytes, from, to - from);
        } else {
            String text = encoding.decode(bytes, from, to);
            if (text == null || hasLoneSurrogate(text)) {
                return column.whyUndecodable();
            }
            byte[] utf8 = text.getBytes(UTF_8);
            visitor.text(column, utf8, 0, utf8.length);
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

    private static <X extends Exception> @Nullable String number(
            Column column, byte[] bytes, int from, int to, ValueVisitor<X> visitor) throws X {
        if (!isPlainDecimal(bytes, from, to) && !isOtherNumber(bytes, from, to)) {
            return "not a number";
        }
        visitor.number(column, bytes, from, to - from);
        return null;
    }

    /** Whether a value that is stored as ASCII certainly decodes. */
    static boolean isPlain(Column column, byte[] bytes, int from, int to) {
        return switch (column.kind()) {
            case NUMBER_AS_TEXT -> isPlainDecimal(bytes, from, to);
            case DATE_TIME -> isDateOrTime(bytes, from, to);
            default -> true;
        };
    }

    private static boolean isPlainDecimal(byte[] bytes, int from, int to) {
        int first = from < to && bytes[from] == '-' ? from + 1 : from;
        int points = 0;
        for (int at = first; at < to; at++) {
            if ((bytes[at] < '0' || bytes[at] > '9') && (bytes[at] != '.' || ++points > 1)) {
                return false;
            }
        }
        return to - first > points;
    }

    private static boolean isOtherNumber(byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, ISO_8859_1).strip();
        return Utf8.isPrintableAscii(bytes, from, to)
                && (Canonical.number(text) != null || text.matches("(?i)[-+]?(nan|inf|infinity|~)"));
    }

    private static <X extends Exception> @Nullable String integer(
            Column column, byte[] bytes, int from, int to, byte[] scratch, ValueVisitor<X> visitor) throws X {
        int scale = column.definition().scale();
        if (to - from != column.width() || Math.abs(scale) > LARGEST_SCALE) {
            return "expected an integer of " + column.width() + " bytes, found " + (to - from) + " bytes at scale "
                    + scale;
        }
        long value = unscaled(column, bytes, from, to);
        if (value < 0 && column.kind() == Column.Kind.UNSIGNED_INTEGER) {
            visitNumber(
                    column, new BigDecimal(new BigInteger(1, bytes, from, to - from), scale).toPlainString(), visitor);
        } else if (scale < 0 || value == Long.MIN_VALUE) {
            visitNumber(column, BigDecimal.valueOf(value, scale).toPlainString(), visitor);
        } else {
            byte[] digits = atLeast(LONGEST_DECIMAL + scale, scratch);
            int start = spellAtEnd(value, scale, digits);
            visitor.number(column, digits, start, digits.length - start);
        }
        return null;
    }

    /** Returns where the number starts. */
    private static int spellAtEnd(long unscaled, int scale, byte[] digits) {
        int at = digits.length;
        long rest = Math.abs(unscaled);
        for (int written = 0; rest != 0 || written <= scale; written++, rest /= 10) {
            if (written == scale && scale > 0) {
                digits[--at] = '.';
            }
            digits[--at] = (byte) ('0' + rest % 10);
        }
        if (unscaled < 0) {
            digits[--at] = '-';
        }
        return at;
    }

    private static byte[] atLeast(int length, byte[] scratch) {
        return scratch.length >= length ? scratch : new byte[length];
    }

    private static <X extends Exception> void visitNumber(Column column, String number, ValueVisitor<X> visitor)
            throws X {
        visitor.number(column, number.getBytes(US_ASCII), 0, number.length());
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

    private static <X extends Exception> @Nullable String floatingPoint(
            Column column, byte[] bytes, int from, int to, boolean little, ValueVisitor<X> visitor) throws X {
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
        visitNumber(column, big, visitor);
        return null;
    }

    private static String floatText(Column column, byte[] bytes, int at, boolean little) {
        return column.width() == Float.BYTES
                ? Float.toString(Float.intBitsToFloat(Bytes.i32(bytes, at, little)))
                : Double.toString(Double.longBitsToDouble(Bytes.i64(bytes, at, little)));
    }

    private static <X extends Exception> @Nullable String dateTime(
            Column column, byte[] bytes, int from, int to, byte[] scratch, ValueVisitor<X> visitor) throws X {
        if (!isDateOrTime(bytes, from, to)) {
            return "not a date or time";
        }
        byte[] text = atLeast(to - from, scratch);
        System.arraycopy(bytes, from, text, 0, to - from);
        if (to - from > DATE.length && startsLike(DATE, bytes, from, to)) {
            text[DATE.length] = ' ';
        }
        visitor.time(column, text, 0, to - from);
        return null;
    }

    private static boolean isDateOrTime(byte[] bytes, int from, int to) {
        boolean sound = startsLike(DATE, bytes, from, to)
                ? to - from == DATE.length || startsLike(TIME_TO_MINUTES, bytes, from + DATE.length + 1, to)
                : startsLike(TIME, bytes, from, to);
        return sound && Utf8.isPrintableAscii(bytes, from, to);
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

    private static <X extends Exception> @Nullable String binary(
            Column column, byte[] bytes, int from, int to, ValueVisitor<X> visitor) throws X {
        visitor.bytes(column, bytes, from, to - from);
        return null;
    }
}

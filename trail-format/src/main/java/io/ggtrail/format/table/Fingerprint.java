package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A hash that equal values share whatever their type and spelling, taken from a trail's bytes in place. A key is hashed
 * once, before any table is known; only values with its fingerprint are decoded and compared.
 */
public final class Fingerprint {
    /** A value may share this, as it may any fingerprint: a match is always confirmed. */
    public static final long OF_NULL = 0x6E756C6C_6E756C6CL;

    /** Stands for a value that doesn't decode, and so may equal anything. No value has this fingerprint. */
    public static final long UNDECODABLE = Long.MIN_VALUE + 1;

    /** The bytes must be decoded first. */
    static final long NEEDS_TEXT = Long.MIN_VALUE;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private Fingerprint() {}

    public static long of(@Nullable String text) {
        if (text == null) {
            return OF_NULL;
        }
        byte[] bytes = text.getBytes(UTF_8);
        long hash = ofAscii(bytes, 0, bytes.length);
        if (hash != NEEDS_TEXT) {
            return hash;
        }
        String stripped = text.strip();
        if (stripped.length() < text.length()) {
            return of(stripped);
        }
        String number = Canonical.number(text);
        if (number != null) {
            return ofAscii(number.getBytes(UTF_8), 0, number.length());
        }
        String instant = text.startsWith(":", "2022-12-22 00".length()) ? Dates.canonical(text) : null;
        return ofCharacters(instant == null ? text : instant);
    }

    /** Any hash but the two that are reserved, which BIGINT's lowest values would otherwise be. */
    static long unreserved(long hash) {
        return Math.max(hash, UNDECODABLE + 1);
    }

    /** Hex is equal in either letter case. */
    private static long ofCharacters(String text) {
        long hash = 0;
        for (int at = 0; at < text.length(); at++) {
            hash = (hash + (text.charAt(at) | 0x20)) * MIX;
        }
        return unreserved(hash);
    }

    /**
     * The fingerprint of typed text if it is meant as a date, which may be spelled in ways that a trail's are not. For
     * any other text that is {@code asTyped}, its own.
     */
    public static long ofTypedDate(@Nullable String text, long asTyped) {
        String respelled = text != null && mayBeDate(text.strip()) ? Dates.canonical(text.strip()) : null;
        return respelled == null ? asTyped : of(respelled);
    }

    /** Spares thousands of keys the grammar: a date has a separator after its day or its year. */
    private static boolean mayBeDate(String text) {
        return text.length() >= "1996-1-1".length()
                && Character.isDigit(text.charAt(0))
                && !(Character.isDigit(text.charAt(1))
                        && Character.isDigit(text.charAt(2))
                        && "-/".indexOf(text.charAt(4)) < 0);
    }

    /** Folds the next column's fingerprint into a key's. */
    public static long combine(long key, long column) {
        return (Long.rotateLeft(key, 29) + column) * MIX;
    }

    /** An integer's fingerprint is the integer, so a binary one needs no digits. */
    static long ofAscii(byte[] bytes, int from, int to) {
        int start = from;
        int end = to;
        while (end > start && isBlank(bytes[end - 1])) {
            end--;
        }
        while (start < end && isBlank(bytes[start])) {
            start++;
        }
        boolean negative = start < end && bytes[start] == '-';
        int at = negative || (start < end && bytes[start] == '+') ? start + 1 : start;
        long whole = 0;
        for (; at < end && isDigit(bytes[at]); at++) {
            whole = whole * 10 + (bytes[at] - '0');
        }
        if (at < end && at > start && bytes[at] >= '-' && bytes[at] <= ':' && bytes[at] != '.') {
            return ofDateLike(whole, bytes, at, end);
        }
        if (at < end && bytes[at] == '.') {
            int point = at++;
            while (at < end && isDigit(bytes[at])) {
                at++;
            }
            whole += digitsByPlace(bytes, point, at);
        }
        if (at == end) {
            return unreserved(negative ? -whole : whole);
        }
        return at > start && (bytes[at] | 0x20) == 'e' ? NEEDS_TEXT : ofLetters(bytes, start, end);
    }

    /** A date, or any code that starts like one. Letters count too, or codes such as 1-AB and 1-AC would collide. */
    private static long ofDateLike(long year, byte[] bytes, int from, int to) {
        long letters = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] < 0) {
                return NEEDS_TEXT;
            }
            if (bytes[at] >= 'A' && (bytes[at] | 0x20) != 't') {
                letters = letters * 131 + (bytes[at] | 0x20);
            }
        }
        // A date's zone follows its seconds at a place that depends on how the fraction is spelled.
        boolean date = to - from > 6 && bytes[from + 3] == bytes[from] && !isDigit(bytes[from + 6]);
        int end = date ? from + 7 : to;
        while (end < to && (isDigit(bytes[end]) || bytes[end] == ':' || bytes[end] == '.')) {
            end++;
        }
        boolean zoned = end < to && end - from >= "-12-22 00:00".length() && bytes[from + 9] == ':';
        return zoned ? NEEDS_TEXT : unreserved(year + letters * MIX + digitsByPlace(bytes, from, end));
    }

    /** Zeros and separators weigh nothing, so a date equals its midnight and 1.50 equals 1.5. */
    private static long digitsByPlace(byte[] bytes, int from, int to) {
        long hash = 0;
        long weight = MIX;
        for (int at = from; at < to; at++) {
            if (isDigit(bytes[at])) {
                weight *= MIX;
                hash += (bytes[at] - '0') * weight;
            }
        }
        return hash;
    }

    private static long ofLetters(byte[] bytes, int from, int to) {
        long hash = 0;
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= bytes[at];
            hash = (hash << 7) + (hash + (bytes[at] | 0x20));
        }
        return seen < 0 ? NEEDS_TEXT : unreserved(hash);
    }

    /** Exports trim tabs and line ends as they do blanks. */
    private static boolean isBlank(byte next) {
        return (next & 0xff) <= ' ';
    }

    private static boolean isDigit(byte next) {
        return next >= '0' && next <= '9';
    }
}

package io.ggtrail.format;

import java.math.BigInteger;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The order of commit sequence numbers. Every source writes one or more numbers with separators between them: Oracle
 * {@code 7824137832}, PostgreSQL {@code 0/5002818}, MySQL and SQL Server with colons. Decimal or hexadecimal, such numbers
 * compare by their length without leading zeros, then digit by digit. A single number behind {@code 0x} compares by
 * its value, as Oracle's logs write SCNs that way.
 */
public final class Csn {
    private Csn() {}

    /** Checks a typed CSN, and drops its thousands separators. */
    public static String parse(String typed) {
        String csn = typed.strip();
        if (csn.matches("\\d{1,3}(,\\d{3})+")) {
            return csn.replace(",", "");
        }
        if (!csn.matches("\\d+|(?i)0x\\p{XDigit}+|(0x)?\\p{XDigit}+([:/]\\p{XDigit}+){1,4}")) {
            throw new TrailException("'" + typed + "' is not a CSN, such as 7824137832 or 0/5002818");
        }
        return csn;
    }

    /** Compares a trail's CSN with a user's, and refuses one that has another database's form. */
    public static int compareTyped(String csn, String typed) {
        if (!haveOneForm(csn, typed)) {
            throw new TrailException("the CSN " + typed + " does not have the form of this trail's, such as " + csn);
        }
        return compare(csn, typed);
    }

    private static boolean haveOneForm(String csn, String typed) {
        int separators = separators(csn);
        if (separators != separators(typed)) {
            return false;
        }
        if (separators == 0) {
            // Digits that are padded with zeros are not Oracle's, and could be of either base.
            return hasHexPrefix(typed)
                    ? isHex(csn) || !csn.startsWith("0") || csn.length() == 1
                    : hasHexPrefix(csn) || isHex(csn) == isHex(typed);
        }
        char separator = csn.charAt(partEnd(csn, 0));
        boolean mySql = separators == 1 && separator == ':';
        return separator == typed.charAt(partEnd(typed, 0)) && !(mySql && isHex(typed) && !isHex(csn));
    }

    /** The value of a CSN in Oracle's form, of up to 18 digits and no leading zero; -1 for any other, or none. */
    public static long number(@Nullable String csn) {
        boolean plain = csn != null && !csn.isEmpty() && csn.length() <= 18 && csn.charAt(0) != '0';
        long number = plain ? 0 : -1;
        for (int at = 0; csn != null && number >= 0 && at < csn.length(); at++) {
            char digit = csn.charAt(at);
            number = digit >= '0' && digit <= '9' ? 10 * number + (digit - '0') : -1;
        }
        return number;
    }

    public static int compare(String left, String right) {
        return hasHexPrefix(left) || hasHexPrefix(right)
                ? compareDigits(inDecimal(left), inDecimal(right))
                : compareDigits(left, right);
    }

    private static int compareDigits(String left, String right) {
        int l = 0;
        int r = 0;
        while (l < left.length() && r < right.length()) {
            l = skipZeros(left, l);
            r = skipZeros(right, r);
            int leftEnd = partEnd(left, l);
            int rightEnd = partEnd(right, r);
            int order = (leftEnd - l) - (rightEnd - r);
            while (order == 0 && l < leftEnd) {
                order = Character.toUpperCase(left.charAt(l++)) - Character.toUpperCase(right.charAt(r++));
            }
            if (order != 0) {
                return order;
            }
            l = leftEnd + 1;
            r = rightEnd + 1;
        }
        return Boolean.compare(l < left.length(), r < right.length());
    }

    /** A hash that is the same for CSNs that compare as equal. Of one that has a {@link #number}, it is that. */
    public static long hash(String anyBase) {
        String csn = inDecimal(anyBase);
        long hash = 0;
        for (int at = 0; at < csn.length(); at++) {
            at = skipZeros(csn, at);
            for (int end = partEnd(csn, at); at < end; at++) {
                hash = hash * 10 + (Character.toUpperCase(csn.charAt(at)) - '0');
            }
        }
        return hash;
    }

    /** A single hexadecimal number in decimal; any other CSN as it is. */
    private static String inDecimal(String csn) {
        if (!isHex(csn)) {
            return csn;
        }
        String digits = hasHexPrefix(csn) ? csn.substring(2) : csn;
        return !digits.isEmpty() && digits.chars().allMatch(HexFormat::isHexDigit)
                ? new BigInteger(digits, 16).toString()
                : csn;
    }

    private static boolean hasHexPrefix(String csn) {
        return csn.length() > 1 && csn.charAt(0) == '0' && (csn.charAt(1) | 0x20) == 'x';
    }

    private static boolean isHex(String csn) {
        for (int at = 0; at < csn.length(); at++) {
            if (csn.charAt(at) >= 'A') {
                return true;
            }
        }
        return false;
    }

    private static int separators(String csn) {
        int count = 0;
        for (int at = partEnd(csn, 0); at < csn.length(); at = partEnd(csn, at + 1)) {
            count++;
        }
        return count;
    }

    private static int skipZeros(String csn, int from) {
        int at = from;
        while (at < csn.length() && (csn.charAt(at) == '0' || (csn.charAt(at) | 0x20) == 'x')) {
            at++;
        }
        return at;
    }

    private static int partEnd(String csn, int from) {
        int at = from;
        while (at < csn.length() && csn.charAt(at) != ':' && csn.charAt(at) != '/') {
            at++;
        }
        return at;
    }
}

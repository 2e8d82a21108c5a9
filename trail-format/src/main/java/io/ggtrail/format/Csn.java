package io.ggtrail.format;

/**
 * The order of commit sequence numbers. Every source writes one or more numbers with separators between them: Oracle
 * {@code 7824137832}, PostgreSQL {@code 0/5002818}, MySQL and SQL Server with colons. Decimal or hexadecimal, such numbers
 * compare by their length without leading zeros, then digit by digit.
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
        if (separators(csn) != separators(typed)) {
            throw new TrailException("the CSN " + typed + " does not have the form of this trail's, such as " + csn);
        }
        return compare(csn, typed);
    }

    public static int compare(String left, String right) {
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

    /** A hash that is the same for CSNs that compare as equal. */
    public static long hash(String csn) {
        long hash = 0;
        for (int at = 0; at < csn.length(); at++) {
            at = skipZeros(csn, at);
            for (int end = partEnd(csn, at); at < end; at++) {
                hash = hash * 31 + Character.toUpperCase(csn.charAt(at));
            }
        }
        return hash;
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

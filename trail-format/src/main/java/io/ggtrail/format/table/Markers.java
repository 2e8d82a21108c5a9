package io.ggtrail.format.table;

/**
 * The words that stand in a line of text where a column has no value. A value that spells one gets a leading
 * apostrophe, and so does one that spells that.
 */
public final class Markers {
    public static final String NULL = "<null>";
    public static final String MISSING = "<missing>";
    public static final String POSSIBLY_LOB = "<possibly LOB>";
    public static final String HEX_START = "<hex ";

    private Markers() {}

    public static boolean isMarker(String text) {
        return text.startsWith("<")
                && (text.equals(NULL)
                        || text.equals(MISSING)
                        || text.equals(POSSIBLY_LOB)
                        || (text.startsWith(HEX_START) && text.endsWith(">")));
    }

    public static String escape(String value) {
        return isMarkerBehindApostrophes(value) ? "'" + value : value;
    }

    public static String unescape(String text) {
        return text.startsWith("'") && isMarkerBehindApostrophes(text) ? text.substring(1) : text;
    }

    private static boolean isMarkerBehindApostrophes(String text) {
        int start = 0;
        while (text.startsWith("'", start)) {
            start++;
        }
        return isMarker(text.substring(start));
    }
}

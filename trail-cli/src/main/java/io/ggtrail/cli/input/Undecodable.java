package io.ggtrail.cli.input;

/** Bytes that are not text in a file's encoding. They matter only in a key, a name or a position. */
public final class Undecodable {
    /** What they are read as: half a surrogate pair, since U+FFFD can be a real value's own character. */
    public static final char MARK = '\uDFFF';

    private Undecodable() {}

    public static boolean isIn(String text) {
        return text.indexOf(MARK) >= 0 && text.codePoints().anyMatch(next -> next == MARK);
    }

    /** The text with U+FFFD for each mark. */
    public static String legible(String text) {
        if (!isIn(text)) {
            return text;
        }
        int[] points =
                text.codePoints().map(next -> next == MARK ? '\uFFFD' : next).toArray();
        return new String(points, 0, points.length);
    }

    public static String why(String text) {
        return "'" + legible(text) + "' has a byte that is not text in the encoding that it was read with;"
                + " name the file's own with --encoding, such as windows-1252";
    }
}

package io.ggtrail.cli.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What SQL clients print around a result. */
public final class Chatter {
    private static final String COUNT =
            "\\(?(\\d[\\d,]{0,14}) (?:rows?|record\\(s\\))" + "(?: selected\\.?| in set.*| affected\\)|\\))";
    private static final Pattern LINE = Pattern.compile(
            "(?i)\\s*(?:" + COUNT + "|SQL>.*|```\\w*|no rows selected\\.?|Elapsed: \\d.*|Time: [\\d.]+ ms.*)\\s*");

    private Chatter() {}

    public static boolean is(String line) {
        // Millions of keys come here, and few have any of these characters.
        return (line.indexOf(' ') >= 0 || line.indexOf('>') >= 0 || line.indexOf('`') >= 0)
                && LINE.matcher(line).matches();
    }

    /** The number in a footer such as {@code 3 rows selected.}, or -1 for any other line. */
    static long rowCount(String line) {
        Matcher footer = is(line) ? LINE.matcher(line) : null;
        return footer != null && footer.matches() && footer.group(1) != null
                ? Long.parseLong(footer.group(1).replace(",", ""))
                : -1;
    }
}

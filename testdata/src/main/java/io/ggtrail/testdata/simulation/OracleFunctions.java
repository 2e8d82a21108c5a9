package io.ggtrail.testdata.simulation;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions of Oracle's that ggtrail's SQL uses and H2 lacks. H2 calls them. */
public final class OracleFunctions {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{XDigit}{4})");

    private OracleFunctions() {}

    public static String unistr(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(escape.group(1), 16))));
    }

    public static @Nullable String toClob(@Nullable String text) {
        return text;
    }
}

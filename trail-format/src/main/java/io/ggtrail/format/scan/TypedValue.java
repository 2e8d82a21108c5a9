package io.ggtrail.format.scan;

import io.ggtrail.format.TrailException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value that someone typed behind an operator. Single quotes make it plain text, as in SQL. */
final class TypedValue {
    private TypedValue() {}

    /** Null is NULL. Refuses what is likelier a piece of syntax than a value; {@code whole} is for that message. */
    static @Nullable String read(String value, String whole) {
        if (isQuoted(value)) {
            return value.substring(1, value.length() - 1).replace("''", "'");
        }
        String doubt = doubt(value);
        if (doubt != null) {
            throw new TrailException(
                    "in '" + whole + "', " + doubt + "; if it is all one value, put that in single quotes");
        }
        return Key.value(value);
    }

    /** {@code 'a' OR B='c'} starts and ends with a quote too. */
    private static boolean isQuoted(String value) {
        if (value.length() < 2 || !value.startsWith("'") || !value.endsWith("'")) {
            return false;
        }
        return value.substring(1, value.length() - 1).replace("''", "").indexOf('\'') < 0 || doubt(value) == null;
    }

    private static @Nullable String doubt(String value) {
        if (startsLikeOperator(value)) {
            return "the operator is not known";
        }
        if (value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")) {
            return "the value has double quotes, which are for names";
        }
        return value.indexOf(' ') >= 0 && Joined.TESTS.matcher(value).find()
                ? "AND and OR are not known: give each test by itself"
                : null;
    }

    /** Text in angle brackets is a marker or markup. */
    private static boolean startsLikeOperator(String value) {
        return value.startsWith("=")
                || value.startsWith(">")
                || value.startsWith("!")
                || (value.startsWith("<") && value.indexOf('>') < 2);
    }

    /** Whether a date, as a trail or {@code Column.canonical} spells it, has a zone behind its time. */
    static boolean isZoned(String date) {
        for (int at = "2022-12-22 00:00".length(); at < date.length(); at++) {
            char next = date.charAt(at);
            if (next != ':' && next != '.' && next != ' ' && !Character.isDigit(next)) {
                return true;
            }
        }
        return false;
    }

    /** Why a typed date can't be compared with a column's, of which just one has a zone. */
    static String zoneMismatch(String column, String typed, boolean columnIsZoned) {
        return column
                + (columnIsZoned
                        ? " holds times with a zone, and '" + typed
                                + "' has none: write it as 1995-12-31 15:00:00 +01:00"
                        : " holds times without a zone, and '" + typed + "' has one: write it as 1995-12-31 15:00:00");
    }

    private static final class Joined {
        static final Pattern TESTS =
                Pattern.compile("(?i)\\s(AND|OR)\\s+[\\w\"$#]+(\\s*[!^]?[=<>]|\\s+IS\\s+(NOT\\s+)?NULL)");
    }
}

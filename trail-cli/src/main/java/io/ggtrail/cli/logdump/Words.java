package io.ggtrail.cli.logdump;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words of one command, taken from left to right. Blanks and commas part them; quotes and slashes keep them whole. */
final class Words {
    private static final Pattern WORD = Pattern.compile(
            "[\\s,]*+(\\d{1,3}(?:,\\d{3})+(?![^\\s,])|\\d+:\\d{1,3}(?:,\\d{3})+|<>|[<>!=]=|[<>=]|(?:\"[^\"]*\"|'[^']*'|(?!!=)[^\\s,<>=])++)");

    private String rest;

    Words(String text) {
        this.rest = text;
    }

    /** The commands on a line. A semicolon inside quotes, or inside a filter's slashes, parts nothing. */
    static List<String> commands(String line) {
        return Pattern.compile("(?i)(?:\"[^\"]*\"|STRING\\s+(?:BOTH[\\s,]+)?/[^/]*/|[^;])++")
                .matcher(line)
                .results()
                .map(found -> found.group().strip())
                .filter(command -> !command.isEmpty())
                .toList();
    }

    boolean isEmpty() {
        return peek().isEmpty();
    }

    /** The next word in upper case, or nothing. */
    String peek() {
        Matcher word = WORD.matcher(rest);
        return word.lookingAt() ? word.group(1).toUpperCase(Locale.ROOT) : "";
    }

    /** The next word as typed. */
    String next(String expected) {
        Matcher word = WORD.matcher(rest);
        if (!word.lookingAt()) {
            throw new TrailException("expected " + expected);
        }
        rest = rest.substring(word.end());
        return word.group(1);
    }

    String unquoted(String expected) {
        String word = next(expected);
        return word.matches("\".*\"|'.*'") ? word.substring(1, word.length() - 1) : word;
    }

    /** Takes the next word if it is one of these. {@code REV[ERSE]} stands for REV and anything longer up to REVERSE. */
    boolean take(String... keywords) {
        String word = peek();
        for (String keyword : keywords) {
            int optional = keyword.indexOf('[');
            if (optional < 0
                    ? word.equals(keyword)
                    : word.length() >= optional
                            && keyword.replaceAll("[\\[\\]]", "").startsWith(word)) {
                next(keyword);
                return true;
            }
        }
        return false;
    }

    /** Takes what the pattern matches at the start of the rest, if it does. */
    @Nullable
    MatchResult take(Pattern pattern) {
        String start = rest.replaceFirst("^[\\s,]+", "");
        Matcher found = pattern.matcher(start);
        if (!found.lookingAt() || found.end() == 0) {
            return null;
        }
        rest = start.substring(found.end());
        return found.toMatchResult();
    }

    boolean hasNumber() {
        return peek().matches("[\\d,]+");
    }

    long number(String expected) {
        return Position.parseNumber(next(expected));
    }

    /** What is left, without taking it. */
    String rest() {
        return rest;
    }

    /** Takes everything that is left, as typed. */
    String remainder() {
        String all = rest.strip();
        rest = "";
        return all;
    }

    /** The same, without the quotes around it. */
    String unquotedRemainder() {
        return remainder().replaceAll("^(['\"])(.*)\\1$", "$2");
    }

    void requireEnd() {
        if (!isEmpty()) {
            throw new TrailException("unexpected '" + rest.strip() + "'");
        }
    }
}

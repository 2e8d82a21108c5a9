package io.ggtrail.format.table;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of a qualified name, and the patterns that users match them with. */
public final class TableName {
    private static final int OWNER_AND_TABLE = 2;

    private final String typed;
    private final List<Pattern> parts = new ArrayList<>();

    private TableName(String typed) {
        this.typed = typed;
        for (String part : split(typed.strip())) {
            String literal = Pattern.quote(unquote(part));
            parts.add(Pattern.compile(
                    literal.replaceAll("\\*+", "\\\\E.*\\\\Q"),
                    part.startsWith("\"")
                            ? Pattern.DOTALL
                            : Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
        }
    }

    /** Matches names that end in these parts. {@code *} stands for any text; a quoted part keeps its letter case. */
    public static TableName pattern(String typed) {
        return new TableName(typed);
    }

    /** The container, owner and table of a name, as far as it has them, without their quotes. */
    public static List<String> parts(String name) {
        List<String> parts = split(name);
        parts.replaceAll(TableName::unquote);
        return parts;
    }

    /** Whether two names can be one table's: the parts that both have are equal in any letter case. */
    public static boolean agree(String left, String right) {
        List<String> leftParts = parts(left);
        List<String> rightParts = parts(right);
        for (int back = 1; back <= Math.min(leftParts.size(), rightParts.size()); back++) {
            if (!leftParts.get(leftParts.size() - back).equalsIgnoreCase(rightParts.get(rightParts.size() - back))) {
                return false;
            }
        }
        return true;
    }

    /** The container of a name that has one. */
    public static @Nullable String container(String name) {
        List<String> parts = parts(name);
        return parts.size() > OWNER_AND_TABLE ? parts.get(0) : null;
    }

    public boolean matches(String name) {
        return matches(parts, name);
    }

    /** Whether the name, which lacks its container, may be that of a table which matches. */
    public boolean matchesInAnyContainer(String name) {
        return matches(parts.subList(Math.max(0, parts.size() - OWNER_AND_TABLE), parts.size()), name);
    }

    private static boolean matches(List<Pattern> wanted, String name) {
        List<String> actual = parts(name);
        int skipped = actual.size() - wanted.size();
        for (int index = 0; skipped >= 0 && index < wanted.size(); index++) {
            if (!wanted.get(index).matcher(actual.get(skipped + index)).matches()) {
                return false;
            }
        }
        return skipped >= 0;
    }

    private static List<String> split(String name) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int at = 0; at < name.length(); at++) {
            quoted ^= name.charAt(at) == '"';
            if (name.charAt(at) == '.' && !quoted) {
                parts.add(name.substring(start, at));
                start = at + 1;
            }
        }
        parts.add(name.substring(start));
        return parts;
    }

    static String unquote(String part) {
        return part.length() > 1 && part.startsWith("\"") && part.endsWith("\"")
                ? part.substring(1, part.length() - 1)
                : part;
    }

    @Override
    public String toString() {
        return typed;
    }
}

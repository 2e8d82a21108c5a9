package io.ggtrail.cli.replica;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which table of the target a source's table goes to, as {@code MAP} says it. */
public final class TableMap {
    /** A table of the target. Without a schema it is in the user's own. */
    public record Name(@Nullable String schema, String table) {
        static Name of(List<String> parts) {
            return new Name(parts.size() > 1 ? parts.get(parts.size() - 2) : null, parts.get(parts.size() - 1));
        }

        @Override
        public String toString() {
            return schema == null ? table : schema + "." + table;
        }
    }

    private record Rule(TableName source, Name target) {}

    private final List<Rule> rules = new ArrayList<>();

    public TableMap(List<String> typed) {
        for (String rule : typed) {
            String[] sides = rule.split("=", -1);
            if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
                throw new TrailException("--map takes SOURCE=TARGET, as in 'SALES.*=COPY.*', not '" + rule + "'");
            }
            rules.add(new Rule(TableName.pattern(sides[0]), Name.of(TableName.parts(folded(sides[1].strip())))));
        }
        // A table that is named wins over a wildcard.
        rules.sort(comparing(rule -> rule.source.toString().contains("*")));
    }

    /** In capitals outside its quotes, as Oracle reads a name. */
    private static String folded(String typed) {
        String[] pieces = typed.split("\"", -1);
        Arrays.setAll(pieces, index -> index % 2 == 0 ? pieces[index].toUpperCase(Locale.ROOT) : pieces[index]);
        return String.join("\"", pieces);
    }

    public Name targetOf(String source) {
        return targetOf(source, null);
    }

    /** {@code stated} is the target that an exception names, which a rule overrides. */
    Name targetOf(String source, @Nullable String stated) {
        Name own = Name.of(TableName.parts(source));
        for (Rule rule : rules) {
            if (rule.source.matches(source)) {
                String schema =
                        requireNonNullElse(rule.target.schema, "*").replace("*", requireNonNullElse(own.schema, ""));
                return new Name(schema.isEmpty() ? null : schema, rule.target.table.replace("*", own.table));
            }
        }
        return stated == null ? own : Name.of(TableName.parts(stated));
    }

    /** Refuses a rule that fits none of these tables, which would silently do nothing. */
    public void requireUseIn(Set<String> tables) {
        for (Rule rule : rules) {
            if (tables.stream().noneMatch(rule.source::matches)) {
                throw new TrailException("--map " + rule.source + ": no such table in the trail"
                        + Suggestions.nearest(rule.source.toString(), tables));
            }
        }
    }

    /** The one of {@code names} that is spelled so, or else the only one in another letter case. */
    static @Nullable String spelledIn(Collection<String> names, String wanted) throws Incomparable {
        if (names.contains(wanted)) {
            return wanted;
        }
        List<String> alike = names.stream().filter(wanted::equalsIgnoreCase).toList();
        if (alike.size() > 1) {
            throw new Incomparable("the target has " + String.join(" and ", alike) + ", and either could be " + wanted);
        }
        return alike.isEmpty() ? null : alike.get(0);
    }
}

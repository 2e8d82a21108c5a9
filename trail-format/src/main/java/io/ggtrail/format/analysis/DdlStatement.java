package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a DDL statement can have done to rows, from its words. Whatever is not known to be harmless may change them. */
final class DdlStatement {
    /** What a statement does to one table. */
    enum Impact {
        NONE,
        /** Its rows stay, with other columns. */
        RESHAPES,
        EMPTIES,
        MAY_CHANGE_ROWS
    }

    /** A comment, a literal, a quoted name or a word. Only the last two are kept. */
    private static final Pattern TOKEN =
            Pattern.compile("/\\*.*?(?:\\*/|\\z)|--[^\\n]*|'[^']*'?|\"([^\"]*)\"?|([\\p{L}\\d_$#]+)", Pattern.DOTALL);

    private static final Set<String> HARMLESS_VERBS =
            Set.of("GRANT", "REVOKE", "COMMENT", "ANALYZE", "AUDIT", "NOAUDIT", "PURGE", "ASSOCIATE", "DISASSOCIATE");

    /** Objects that hold no rows. */
    private static final Set<String> ROWLESS = Set.of(
            "INDEX", "VIEW", "TRIGGER", "SEQUENCE", "SYNONYM", "PUBLIC", "PROCEDURE", "FUNCTION", "PACKAGE", "ROLE");

    /** Objects that take tables with them, which the statement doesn't name. */
    private static final Set<String> HOLDING_TABLES =
            Set.of("USER", "SCHEMA", "TABLESPACE", "DATABASE", "PLUGGABLE", "CLUSTER");

    private static final Set<String> MOVING_ROWS = Set.of(
            "PARTITION",
            "PARTITIONS",
            "SUBPARTITION",
            "SUBPARTITIONS",
            "EXCHANGE",
            "TRUNCATE",
            "INCLUDING",
            "IMPORT",
            "DISCARD",
            "SWITCH");

    private static final Set<String> CHANGING_COLUMNS =
            Set.of("ADD", "DROP", "MODIFY", "RENAME", "UNUSED", "CHANGE", "COLUMN");

    private static final Set<String> NOT_COLUMNS = Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "SUPPLEMENTAL");

    /** In upper case. */
    private final List<String> words = new ArrayList<>();

    /** Null stands for a statement that cannot be read. */
    DdlStatement(@Nullable String text) {
        for (Matcher token = TOKEN.matcher(requireNonNullElse(text, "")); token.find(); ) {
            String word = token.group(1) != null ? token.group(1) : token.group(2);
            if (word != null) {
                words.add(word.toUpperCase(Locale.ROOT));
            }
        }
    }

    /** On the object that the record names. */
    Impact impact() {
        String verb = word(0);
        boolean table = word(1).equals("TABLE");
        if (HARMLESS_VERBS.contains(verb) || (ROWLESS.contains(word(1)) && !verb.equals("RENAME"))) {
            return Impact.NONE;
        }
        return switch (verb) {
            case "TRUNCATE", "DROP" -> table ? Impact.EMPTIES : Impact.MAY_CHANGE_ROWS;
            case "CREATE" -> fillsATable() ? Impact.MAY_CHANGE_ROWS : Impact.NONE;
            case "ALTER" -> table ? alteration() : Impact.NONE;
            default -> Impact.MAY_CHANGE_ROWS;
        };
    }

    private boolean fillsATable() {
        return !word(1).equals("OR") && words.contains("SELECT");
    }

    private Impact alteration() {
        boolean renamesTable = words.contains("RENAME") && !words.contains("COLUMN") && !words.contains("CONSTRAINT");
        if (renamesTable || !Collections.disjoint(words, MOVING_ROWS)) {
            return Impact.MAY_CHANGE_ROWS;
        }
        return Collections.disjoint(words, CHANGING_COLUMNS) ? Impact.NONE : Impact.RESHAPES;
    }

    /** Whether it may remove rows of tables that it doesn't name, as TRUNCATE with CASCADE does of the children. */
    boolean reachesUnnamedTables() {
        return words.isEmpty()
                || HOLDING_TABLES.contains(word(1))
                || (words.contains("CASCADE") && (words.contains("TRUNCATE") || words.contains("EXCHANGE")));
    }

    /** Whether a column's name may afterwards mean another column, or none. */
    boolean takesColumnNamesAway() {
        boolean dropsOrRenames = (words.contains("DROP") || words.contains("RENAME"))
                && (words.contains("COLUMN") || Collections.disjoint(words, NOT_COLUMNS));
        return dropsOrRenames || words.contains("UNUSED") || words.contains("CHANGE");
    }

    /** Whether a statement that reshapes a table leaves the columns that it had, and their values, as they are. */
    boolean onlyAddsColumns() {
        return words.contains("ADD")
                && words.stream()
                        .noneMatch(Set.of("DROP", "MODIFY", "RENAME", "UNUSED", "CHANGE", "FIRST", "AFTER")::contains);
    }

    boolean truncates() {
        return word(0).equals("TRUNCATE") && impact() == Impact.EMPTIES && !reachesUnnamedTables();
    }

    /** The words that may name further tables which it changes, as an exchange or a rename does. */
    List<String> namesBeside(String object) {
        if (word(0).equals("CREATE") && !object.isEmpty()) {
            return List.of();
        }
        List<String> others = new ArrayList<>(words);
        TableName.parts(object).forEach(part -> others.remove(part.toUpperCase(Locale.ROOT)));
        return others;
    }

    private String word(int index) {
        return index < words.size() ? words.get(index) : "";
    }
}

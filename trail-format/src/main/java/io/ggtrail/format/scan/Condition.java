package io.ggtrail.format.scan;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A test of one column of the rebuilt row, such as {@code PRICE>=100} or {@code NOTE IS NULL}. Immutable. */
final class Condition {
    private static final Pattern SYNTAX = Pattern.compile(
            "\\s*(\"[^\"]+\"|[^\\s\"=!<>^~]+)(?:\\s*(==?|[!^~]=|<>|<=|>=|<|>)(.*)|\\s+(IS\\s+(?:NOT\\s+)?NULL)\\s*)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private final String column;
    private final String operator;
    private final @Nullable String operand;

    private Condition(String column, String operator, @Nullable String operand) {
        this.column = column;
        this.operator = operator;
        this.operand = operand;
    }

    /** Blanks around a value are dropped; single quotes keep them, as in SQL. */
    static Condition parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new TrailException("'" + text
                    + "' is not a condition: write COLUMN=VALUE, or use !=, <, <=, >, >=, IS NULL or IS NOT NULL");
        }
        if (parts.group(4) != null) {
            return new Condition(
                    parts.group(1), parts.group(4).toUpperCase(Locale.ROOT).contains("NOT") ? "!=" : "=", null);
        }
        String operator = switch (parts.group(2)) {
            case "==" -> "=";
            case "<>", "^=", "~=" -> "!=";
            default -> parts.group(2);
        };
        String operand = TypedValue.read(parts.group(3).strip(), text);
        if (operand == null && !operator.equals("=") && !operator.equals("!=")) {
            throw new TrailException("in '" + text + "', NULL has no order: write IS NULL or IS NOT NULL");
        }
        return new Condition(parts.group(1), operator, operand);
    }

    public String column() {
        return column;
    }

    @Nullable
    String operand() {
        return operand;
    }

    /** This condition on a table's column; null if its value is not of that column's type. */
    @Nullable
    Function<ChangeCursor, Verdict> on(Column target) {
        if (operand == null) {
            return change -> {
                Image source = change.sourceOf(target);
                return source == null ? Verdict.UNKNOWN : Verdict.of(source.isNull(target) == operator.equals("="));
            };
        }
        String wanted = target.canonical(operand);
        if (wanted == null) {
            return null;
        }
        Predicate<Outline> rulesOut = sieveOn(target);
        return change -> rulesOut.test(change) ? Verdict.NO : compare(change.value(target), target, wanted);
    }

    /** Tells from a fingerprint that a change with sound images certainly fails this condition. */
    Predicate<Outline> sieveOn(Column target) {
        String wanted = operand == null ? null : target.canonical(operand);
        // A date is always looked at, since a fingerprint can't tell that only one side has a zone.
        if (wanted == null || !operator.equals("=") || target.kind() == Column.Kind.DATE_TIME) {
            return change -> false;
        }
        long fingerprint = Fingerprint.of(wanted);
        return change -> {
            long actual = change.fingerprint(target, false);
            return actual != fingerprint && actual != Fingerprint.UNDECODABLE;
        };
    }

    /** If so, a date compares as it is spelled, which spares most rows a regular expression. */
    private static boolean isOnAnotherDay(Column target, String text, String wanted) {
        return target.kind() == Column.Kind.DATE_TIME
                && !TypedValue.isZoned(wanted)
                && text.startsWith("-", "2022".length())
                && !text.regionMatches(0, wanted, 0, "2022-12-22".length());
    }

    /** As in SQL, NULL is neither equal nor unequal to a value. */
    private Verdict compare(Value value, Column target, String wanted) {
        String text = value.text();
        if (!value.isKnown() || text == null) {
            return value.isKnown() ? Verdict.NO : Verdict.UNKNOWN;
        }
        if (target.kind() == Column.Kind.DATE_TIME && TypedValue.isZoned(text) != TypedValue.isZoned(wanted)) {
            throw new TrailException(
                    TypedValue.zoneMismatch(target.name(), String.valueOf(operand), TypedValue.isZoned(text)));
        }
        String actual = isOnAnotherDay(target, text, wanted) ? text : target.canonical(text);
        if (actual == null) {
            return Verdict.UNKNOWN;
        }
        int order = target.compare(actual, wanted);
        return Verdict.of(
                switch (operator) {
                    case "=" -> order == 0;
                    case "!=" -> order != 0;
                    case "<" -> order < 0;
                    case "<=" -> order <= 0;
                    case ">" -> order > 0;
                    default -> order >= 0;
                });
    }
}

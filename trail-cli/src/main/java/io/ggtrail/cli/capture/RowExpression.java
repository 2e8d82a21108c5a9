package io.ggtrail.cli.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** The expression that spells a row as {@code A=1|B=<null>} when a Replicat logs it. */
final class RowExpression {
    static final int MAX_BYTES = 4000;

    /** A sign, forty digits and a point. */
    private static final int LONGEST_NUMBER = 42;

    private static final int LONGEST_CHARACTER = 4;

    private RowExpression() {}

    /** Each column gets a line of its own, which keeps any table far below the limit of 4,095 characters. */
    static String of(List<Column> columns) {
        StringJoiner parts = new StringJoiner(",\n        ", "@STRCAT(\n        ", ")").setEmptyValue("''");
        long characters = 0;
        long growth = 0;
        long extraBytes = 0;
        for (Column column : columns) {
            String label = (characters == 0 ? "" : "|") + column.name() + "=";
            parts.add(Names.literal(label) + ", " + value(column));
            characters += label.getBytes(UTF_8).length + Math.max(RowText.MISSING.length(), length(column));
            if (column.kind().isText()) {
                growth += growth(column);
                extraBytes += extraBytes(column);
            }
        }

        if (characters + growth <= MAX_BYTES) {
            return parts.toString();
        }
        // @STREXT may count characters and not bytes, so the cut leaves room for the widest.
        return "@STREXT(" + parts + ", 1, " + Math.max(MAX_BYTES / LONGEST_CHARACTER, MAX_BYTES - extraBytes) + ")";
    }

    /** The columns that are logged, as far as they fit that many function arguments. Keys come first. */
    static List<Column> fitting(List<Column> columns, int arguments) {
        Set<Column> chosen = new HashSet<>();
        int left = arguments;
        for (Column column : columns.stream()
                .filter(RowExpression::isLogged)
                .sorted(comparing(each -> !each.isKey()))
                .toList()) {
            left -= 2 + argumentsIn(value(column));
            if (left >= 0) {
                chosen.add(column);
            }
        }
        return columns.stream().filter(chosen::contains).toList();
    }

    /** Never too few: each follows an opening bracket or a comma that is not in quotes. */
    static int argumentsIn(String clause) {
        return clause.replaceAll("'[^']*'|\"[^\"]*\"|[^(,]", "").length();
    }

    static boolean isLogged(Column column) {
        return column.kind() != Column.Kind.BINARY
                && column.kind() != Column.Kind.UNKNOWN
                && length(column) <= MAX_BYTES;
    }

    private static long length(Column column) {
        ColumnDefinition.Lengths lengths = column.definition().lengths();
        long declared =
                Math.max(Integer.toUnsignedLong(lengths.internal()), Integer.toUnsignedLong(lengths.external()));
        return column.kind().isNumeric() ? Math.max(declared, LONGEST_NUMBER) : declared;
    }

    /** By how much a text can grow on a target in UTF-8. */
    private static long growth(Column column) {
        return UTF_8.equals(column.encoding().charset()) ? 0 : 2 * length(column);
    }

    /** By how much a text's bytes can outnumber its characters. */
    private static long extraBytes(Column column) {
        return Math.max(growth(column), length(column) * (LONGEST_CHARACTER - 1) / LONGEST_CHARACTER);
    }

    private static String value(Column column) {
        String name = Names.quoted(column.name());
        String current = asText(column, name);
        if (column.isKey()) {
            return "@IF(@COLTEST(%s, NULL), '<null>', %s)".formatted(name, current);
        }
        String fromBefore =
                "@IF(@COLTEST(BEFORE.%s, NULL), '<null>', @IF(@COLTEST(BEFORE.%s, PRESENT), %s, '<missing>'))"
                        .formatted(name, name, asText(column, "@BEFORE(" + name + ")"));
        return "@IF(@COLTEST(%s, MISSING), %s, @IF(@COLTEST(%s, NULL), '<null>', %s))"
                .formatted(name, fromBefore, name, current);
    }

    private static String asText(Column column, String expression) {
        return column.kind().isNumeric() ? "@STRNUM(" + expression + ")" : expression;
    }
}

package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What spreadsheets do to long numbers. */
public final class Spreadsheets {
    private static final Set<String> NULL_WORDS =
            Set.of("", "(null)", "null", "NULL", "[NULL]", "<null>", "\\N", "N/A");

    static final String NO_VALUE = "#VALUE!";

    private static final Set<String> ERRORS = Set.of(NO_VALUE, "#N/A", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!");

    private Spreadsheets() {}

    /** The CSN in a cell. */
    public static String csn(String cell) {
        String digits = wholeNumber(cell);
        return digits != null ? digits : Csn.parse(cell);
    }

    /** Whether the cell is empty, or a tool's word for that. */
    public static boolean isNull(String cell) {
        return NULL_WORDS.contains(cell);
    }

    /**
     * The digits of a cell in a column of whole numbers, or null. There, any separator before three digits groups them;
     * only 5.000 could also be 5.
     */
    public static @Nullable String wholeNumber(String cell) {
        Matcher number = Numbers.WHOLE.matcher(requireNonNullElse(withEveryDigit(cell), cell));
        if (!number.matches() || (cell.endsWith(".000") && cell.length() <= "999.000".length())) {
            return null;
        }
        return number.group(1) != null ? number.group(1) : number.group(2).replaceAll("\\D", "");
    }

    /** {@code 1.403E+03} as {@code 1403}; null unless the cell has an exponent and still every digit. */
    private static @Nullable String withEveryDigit(String cell) {
        Matcher parts = Numbers.SCIENTIFIC.matcher(cell);
        BigDecimal number = parts.matches() ? new BigDecimal(cell) : null;
        return number == null || number.scale() < 0
                ? null
                : number.stripTrailingZeros().toPlainString();
    }

    private static final class Numbers {
        static final Pattern SCIENTIFIC = Pattern.compile("\\d(\\.\\d{1,14})?[Ee]\\+\\d\\d?");
        static final Pattern WHOLE =
                Pattern.compile("(\\d{1,18})(?:[.,]0{1,2})?|(\\d{1,3}(?:[,.'\\h]\\d{3}){1,5})(?:[.,]0{1,2})?");
    }

    /** Why the value cannot be used, if it is a failed formula or a number whose digits were dropped, such as {@code 7.82E+09}. */
    public static @Nullable String whyRuined(String value) {
        if (value.startsWith("#") && ERRORS.contains(value)) {
            return "'" + value + "' is a spreadsheet's cell without a value; paste the values in place of formulas";
        }
        return value.indexOf('+') > 0
                        && value.strip().matches("-?\\d([.,]\\d+)?[Ee]\\+\\d+")
                        && withEveryDigit(value.strip()) == null
                ? "'" + value
                        + "' is a number that lost its digits in a spreadsheet or a narrow column; export it again as text"
                : null;
    }
}

package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;

/**
 * A workbook's cell as text. One that has lost its value is spelled so that {@link Spreadsheets#whyRuined} refuses it,
 * and so it costs nothing in a column that isn't used.
 */
final class CellText {
    /** A spreadsheet keeps 15 digits of a number, and writes zeros for the rest. */
    private static final MathContext KEPT_DIGITS = new MathContext(15);

    private static final double FIRST_INEXACT = 1e15;
    private static final Pattern FORMAT_LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].");
    private static final Pattern DATE_FIELD = Pattern.compile("(?i)[ymdhs]");
    private static final Pattern ESCAPED_CHARACTER = Pattern.compile("_x(\\p{XDigit}{4})_");

    private CellText() {}

    static String of(Cell cell) {
        if (cell.getValue() instanceof BigDecimal number) {
            return isDate(cell) ? date(cell, number.doubleValue()) : number(cell, number.doubleValue());
        }
        if (cell.getType() == CellType.FORMULA && cell.getValue() == null) {
            return Spreadsheets.NO_VALUE;
        }
        // Blanks around a text can't be seen in a sheet, and are dropped as they are in CSV.
        return ESCAPED_CHARACTER
                .matcher(cell.getText().strip())
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
    }

    /** The built-in formats of East Asian dates have a number and no pattern. */
    private static boolean isDate(Cell cell) {
        String format = cell.getDataFormatString();
        int id = requireNonNullElse(cell.getDataFormatId(), 0);
        return format == null
                ? (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
                : DATE_FIELD
                        .matcher(FORMAT_LITERALS.matcher(format).replaceAll(""))
                        .find();
    }

    private static String date(Cell cell, double days) {
        if (days < 0) {
            return Spreadsheets.NO_VALUE;
        }
        LocalDateTime time = cell.asDate();
        String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        return days < 1
                ? clock
                : time.toLocalDate() + (time.toLocalTime().equals(LocalTime.MIDNIGHT) ? "" : " " + clock);
    }

    private static String number(Cell cell, double value) {
        if (Math.abs(value) >= FIRST_INEXACT) {
            return String.format(Locale.ROOT, "%.14E", value);
        }
        BigDecimal shown = new BigDecimal(value).round(KEPT_DIGITS);
        String digits = (shown.doubleValue() == value ? shown : BigDecimal.valueOf(value))
                .stripTrailingZeros()
                .toPlainString();
        // A code such as 00042 is often the number 42 under the format 00000.
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        boolean padded = format.length() > digits.length() && format.matches("0+") && digits.matches("\\d+");
        return padded ? format.substring(digits.length()) + digits : digits;
    }
}
